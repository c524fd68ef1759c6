"""tunebase: learns which solver settings suit which instance, and serves them."""
