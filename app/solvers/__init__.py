"""Gurobi and HiGHS: their parameters, one solve, one tuner call."""
