"""Times the features of a model with a million non-zeros against HiGHS's own reading of it."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import highspy
import numpy as np

from app.families.model_features import describe
from app.families.model_files import read_model
from app.solvers.process import SolverProcess

ROWS, COLUMNS, COLUMN_LENGTH = 50_000, 100_000, 10
REPEATS = 5


def silent() -> highspy.Highs:
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    return highs


def write(path: Path) -> None:
    rng = np.random.default_rng(0)
    band = ROWS // COLUMN_LENGTH
    rows = (rng.integers(band, size=(COLUMNS, COLUMN_LENGTH)) + band * np.arange(COLUMN_LENGTH)).ravel()
    highs = silent()
    highs.addRows(ROWS, np.full(ROWS, -np.inf), rng.integers(100, 999, ROWS), 0, [], [], [])
    costs, values = -rng.integers(1, 99, COLUMNS), rng.integers(1, 99, len(rows))
    starts = COLUMN_LENGTH * np.arange(COLUMNS)
    highs.addCols(COLUMNS, costs, np.zeros(COLUMNS), np.ones(COLUMNS), len(rows), starts, rows, values)
    highs.changeColsIntegrality(COLUMNS // 2, np.arange(COLUMNS // 2), np.ones(COLUMNS // 2, np.uint8))
    highs.writeModel(str(path))


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def compare(path: Path, process: SolverProcess) -> None:
    """Features are timed from the uploaded bytes, with hashing and the file for the child included."""
    content = path.read_bytes()
    small = read_model(b"Minimize\n x\nEnd\n", None, 2**30)
    read, features = [], []
    for _ in range(REPEATS):
        describe(process, small)
        read.append(seconds(lambda: silent().readModel(str(path))))
        features.append(seconds(lambda: describe(process, read_model(content, path.name, 2**30))))
    highs, ours = np.median(read), np.median(features)
    print(
        f"{path.suffix}: HiGHS reads it in {highs:.2f} s, features take {ours:.2f} s: {ours / highs:.2f} times"
    )


def main() -> None:
    with TemporaryDirectory() as folder, SolverProcess() as process:
        for name in ("model.mps", "model.lp"):
            write(Path(folder, name))
            compare(Path(folder, name), process)


if __name__ == "__main__":
    main()
