import time


def until(condition, seconds=120):
    """The condition's first true value. The limit only ends a test that would otherwise hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value
