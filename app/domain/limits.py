"""The stated limits on input."""

MB = 2**20

BODY = 32 * MB
UPLOAD = 256 * MB
"""The body of a model or an import."""
RESTORE = 8192 * MB
"""An export, which is read from disk line by line."""
DECOMPRESSED = 1024 * MB
READER_MEMORY = 4096 * MB
"""Of the process that parses a model."""
CASES = 20_000
IMPORTED_CASES = 500_000
INSTANCES = 10_000
FEATURES = 1_000
SETTINGS = 500
CANDIDATES = 1_000
TEXT = 500
OPEN_JOBS = 100
JOB_INSTANCES = 1_000
BUDGET = 30 * 24 * 3600
