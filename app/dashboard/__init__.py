"""The pages at the root of the service."""
