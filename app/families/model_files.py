"""Takes a model as users send it: MPS or LP, plain or gzipped."""

import codecs
import gzip
import re
import zlib
from io import BytesIO

from app.domain.errors import InvalidInput, TooLarge
from app.domain.model import ModelFile, ModelFormat

HEAD = 2**20
OPENINGS: dict[ModelFormat, bytes] = {
    "mps": rb"(NAME|OBJSENSE|ROWS)\b",
    "lp": rb"(min|max)(imi[sz]e|imum)?\s|subject to\s|such that\s|s\.?t\.?\s",
}


def read_model(content: bytes, filename: str | None, limit: int) -> ModelFile:
    """`limit` is in bytes, once decompressed. The content gives the format; the name is for messages."""
    where = filename or "model"
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InvalidInput(f"The gzip file is damaged or cut short: {error}", where) from None
    if len(content) > limit:
        raise TooLarge(f"The model is over the limit of {limit / 2**20:g} MB, decompressed.", where)
    content = content.removeprefix(codecs.BOM_UTF8)
    model = ModelFile(content, _format(content[:HEAD], where))
    if content.startswith(b"*SENSE:Max") and b"\nOBJSENSE" not in content[:HEAD]:
        raise InvalidInput(
            "Only a comment says that this model is maximised, so solvers would minimise it. In PuLP, "
            "write it with writeLP, or with writeMPS(..., with_objsense=True).",
            where,
        )
    if model.format == "lp" and not re.search(rb"\send\s", b"%b\n" % _uncommented(content[-HEAD:]), re.I):
        raise InvalidInput("The LP file does not finish with End, so it may be cut short.", where)
    return model


def _format(head: bytes, where: str) -> ModelFormat:
    statements = _uncommented(head).lstrip()
    for format, opening in OPENINGS.items():
        if re.match(opening, statements, re.I):
            return format
    raise InvalidInput(
        "This is not a model. Give an MPS file (it opens with NAME or ROWS) or an LP file (Minimize or "
        "Maximize), as plain text or gzipped.",
        where,
    )


def _uncommented(text: bytes) -> bytes:
    return re.sub(rb"^\*.*|\\.*", b"", text, flags=re.M)
