"""What every route shares: access, limits, errors, metrics and logs."""
