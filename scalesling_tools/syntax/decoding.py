"""From bytes to text, in whichever encoding an editor saved them."""

import codecs
import re
import stat
from pathlib import Path

from scalesling_tools.model.errors import InputError
from scalesling_tools.model.source import Source, Span
from scalesling_tools.syntax.size_limits import MAX_FILE_BYTES

# UTF-32 first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?=\s|$)", re.MULTILINE)


def read_source(path: Path, error: type[InputError]) -> Source:
    try:
        if stat.S_ISSOCK(mode := path.stat().st_mode) or stat.S_ISCHR(mode) or stat.S_ISBLK(mode):
            raise OSError(0, "it is not a regular file")
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as failure:
        raise error(Source(path.as_posix(), ""), f"cannot read the file: {failure.strerror}") from None
    return decode(content, path.as_posix(), error)


def decode(content: bytes, path: str, error: type[InputError]) -> Source:
    """Decode by byte-order mark, else by the bytes themselves. What a file declares is often false."""
    if len(content) > MAX_FILE_BYTES:
        raise error(Source(path, ""), f"the file is larger than {MAX_FILE_BYTES // 1_000_000} MB")
    bom, encoding = next((mark for mark in _MARKS if content.startswith(mark[0])), (b"", ""))
    body = content[len(bom) :]
    encoding = encoding or _guess_encoding(body)
    try:
        source = Source(path, body.decode(encoding), encoding, bom)
    except UnicodeDecodeError as failure:
        readable = body[: failure.start].decode(encoding)
        end = Span(len(readable), len(readable))
        cause = f"byte 0x{body[failure.start]:02x} is not text in {encoding}; save the file as UTF-8"
        raise error(Source(path, readable), cause, end) from None
    if "\0" in source.text:
        raise error(Source(path, ""), "the file is binary, not text")
    if marker := _CONFLICT_MARKER.search(source.text):
        raise error(source, "an unresolved merge conflict starts here", Span(*marker.span()))
    return source


def _guess_encoding(body: bytes) -> str:
    # Every format starts with an ASCII character, which UTF-16 pads with a zero.
    if len(body) >= 2 and body[:2].count(0) == 1:
        return "utf-16-be" if body[0] == 0 else "utf-16-le"
    try:
        body.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
