"""`auto` beside its peers on ASlib, in simulations with a known truth, and against the clock."""
