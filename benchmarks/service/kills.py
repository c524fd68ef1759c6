"""100 rounds of kill -9. It fails if a case is lost or doubled, a job is unfinished or a snapshot differs."""

from tests.faults.chaos import chaos

if __name__ == "__main__":
    print(chaos(100, on_round=lambda number: print(f"round {number + 1}", flush=True)))
