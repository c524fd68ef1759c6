"""The pages at the root of the service."""

from app.dashboard.pages import routes

__all__ = ["routes"]
