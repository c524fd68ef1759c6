"""The pages at the root of the service."""

from app.http.route import router

routes = router("dashboard")
