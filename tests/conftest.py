from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the outside test data in ../shared")
    return folder
