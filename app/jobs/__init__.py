"""The workers, which run a job's search one trial at a time."""
