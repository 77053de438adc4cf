"""Decodes a file's bytes to text, in whichever encoding an editor saved it."""

import codecs
import re
from json import detect_encoding

from scalesling_tools.model.errors import InputError
from scalesling_tools.model.source import LINE_START, Source, Span
from scalesling_tools.syntax.size_limits import MAX_FILE_BYTES

_CONFLICT_MARKER = re.compile(LINE_START + r"(?:<{7}|>{7})(?=\s|$)")


def decode(content: bytes, path: str, error: type[InputError]) -> Source:
    """Decode by byte-order mark, else by the bytes themselves. What a file declares is often false."""
    if len(content) > MAX_FILE_BYTES:
        raise error(Source(path, ""), f"the file is larger than {MAX_FILE_BYTES // 1_000_000} MB")
    if content.startswith(b"version https://git-lfs."):
        raise error(Source(path, ""), "this is only a Git LFS pointer to the file; run `git lfs pull`")
    encoding = detect_encoding(content).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if content.startswith(codecs.BOM_LE) else "-be"
    bom = mark if content.startswith(mark := "\ufeff".encode(encoding)) else b""
    # No library call reads both UTF-16 without a mark and Windows-1252, and version 1 promises both.
    if encoding == "utf-8" and not bom and content.decode(errors="ignore").encode() != content:
        encoding = "cp1252"
    body = content[len(bom) :]
    try:
        source = Source(path, body.decode(encoding), encoding, bom)
    except UnicodeDecodeError as failure:
        readable = body[: failure.start].decode(encoding)
        end = Span(len(readable), len(readable))
        cause = f"byte 0x{body[failure.start]:02x} is not text in {encoding}; save the file as UTF-8"
        raise error(Source(path, readable), cause, end) from None
    if "\0" in source.text:
        raise error(Source(path, ""), "the file is binary, not text")
    if ("<<<<<<<" in source.text or ">>>>>>>" in source.text) and (marker := _CONFLICT_MARKER.search(source.text)):
        raise error(source, "an unresolved merge conflict starts here", Span(*marker.span()))
    return source
