"""The service over real HTTP, with real processes."""
