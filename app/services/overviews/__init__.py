"""What the dashboard's pages show. Nothing here waits for a fit unless it is told to."""
