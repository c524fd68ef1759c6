"""Campaigns beside other tuners, on the same parameters, instances and solver budget."""
