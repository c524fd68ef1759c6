"""Errors that a user can act on. Each names the cause and, where there is one, the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class TunebaseError(Exception):
    """`field` says where the cause lies: a field of a request, or a file and line."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message, field)
        self.message = message
        self.field = field

    def within(self, prefix: str) -> "TunebaseError":
        """The same error, for a field that lies inside something larger."""
        return type(self)(self.message, f"{prefix}{self.field or ''}".rstrip(".: "))

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class InvalidInput(TunebaseError):
    pass


class NotFound(TunebaseError):
    pass


class Conflict(TunebaseError):
    """The input contradicts what is stored."""


class TooLarge(TunebaseError):
    """The input is past a stated limit."""


class Unavailable(TunebaseError):
    """The database cannot be reached for now: worth trying again."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing if no known name is close."""
    spellings = {name.lower(): name for name in known}
    close = get_close_matches(word.lower(), spellings, n=1)
    return f" Did you mean {spellings[close[0]]!r}?" if close else ""
