"""Turning a file's bytes into text. Every text file that DiveSim reads is UTF-8."""

import re
from collections.abc import Callable

from divesim.engine.runtime.errors import BadInput

# A byte that is not UTF-8, as `decode` keeps it, or the zero bytes of UTF-16.
_UNDECODED = re.compile("[\0\udc80-\udcff]")
_AROUND = 15  # characters quoted on each side of such a byte


def decode(data: bytes) -> str:
    """Decode UTF-8, drop a byte-order mark, and end every line with a line feed.

    Other bytes are kept, because they do no harm in a title that is skipped. Call
    `require_utf8` on all the text that is used.
    """
    text = data.decode("utf-8-sig", "surrogateescape")
    return re.sub(r"\r\n?", "\n", text) if "\r" in text else text


def require_utf8(text: str, fault: Callable[[int, str], BadInput], first_line: int = 1) -> None:
    """Raise `fault(line, message)` if some of this decoded text was in another encoding."""
    try:  # faster than a search, and a content folder may hold thousands of files
        text.replace("\0", "\udc80").encode()
    except UnicodeEncodeError as error:
        at = error.start
        before = text[max(at - _AROUND, 0) : at].rpartition("\n")[2]
        after = text[at : at + _AROUND].partition("\n")[0]
        shown = _UNDECODED.sub("?", before + after).strip()
        raise fault(
            first_line + text.count("\n", 0, at),
            f"this is not UTF-8 text, at {shown!r}; save the file with the encoding UTF-8 "
            '(in a spreadsheet, as "CSV UTF-8")',
        ) from None
