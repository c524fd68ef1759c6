"""The solving process: calls one function for each line on standard input, and ends when that closes."""

import os
import sys
import threading
from pkgutil import resolve_name
from queue import SimpleQueue

import orjson

from app.solvers.request import Request, SolverError


def main() -> None:
    # Solvers print to standard output, so replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        for line in sys.stdin.buffer:
            calls.put(line)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, request = orjson.loads(calls.get())
        try:
            reply = {"result": resolve_name(function)(Request(**request))}
        except SolverError as error:
            reply = {"refused": error.message, "as": type(error).__name__}
        except Exception as error:
            reply = {"failed": f"{type(error).__name__}: {error}"}
        replies.write(orjson.dumps(reply, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY))
        replies.flush()


if __name__ == "__main__":
    main()
