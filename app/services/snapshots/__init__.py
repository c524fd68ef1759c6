"""Each family held in memory, so that a recommendation needs neither training nor the database."""
