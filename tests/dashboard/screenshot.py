"""Retakes the README's screenshot of `assembly-highs`, from the database that commands use."""

import shutil
import sys
from pathlib import Path

from app.settings import Settings
from tests.dashboard.chromium import launched
from tests.support.processes import Server

FAMILY = "assembly-highs"
IMAGE = Path(__file__).parents[2] / "docs" / "images" / "dashboard.png"


def main():
    program = shutil.which("chromium") or sys.exit("Install Chromium first.")
    with Server(Settings().database) as server, launched(program) as browser:
        if not server.http.get(f"/families/{FAMILY}").json()["cases"]:
            sys.exit(f"Fill the base first: tunebase tune --family {FAMILY} --budget 200")
        server.http.get(f"/families/{FAMILY}/report").raise_for_status()  # Waits for the evaluation.
        page = browser.new_page(viewport={"width": 1280, "height": 800}, device_scale_factor=1.5)
        page.goto(f"{server.url}/ui/family?name={FAMILY}")
        last = page.locator("#progress").bounding_box()
        area = {"x": 0, "y": 0, "width": 1280, "height": last["y"] + last["height"] + 15}
        page.screenshot(path=IMAGE, full_page=True, clip=area)
    print(f"Wrote {IMAGE}")


if __name__ == "__main__":
    main()
