"""Searches for better configurations, by ask and tell. No database, no HTTP."""
