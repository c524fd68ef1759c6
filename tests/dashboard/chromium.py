"""The installed Chromium, kept off the network."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def launched(program):
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=[*QUIET, "--disable-gpu"]) as browser,
    ):
        yield browser
