"""Telling a decimal mark from a thousands separator, by the other numbers of the same file."""

import re
from typing import AnyStr

MARKS = ".,"
# Patterns for numbers separated by white space, in which M stands for one of the marks:
_EITHER = r"[-+]?[1-9]\d{0,2}M\d{3}(?!\S)"  # 1,234, which may be above or below a thousand
_DECIMAL = rf"(?!{_EITHER})[-+]?(?:\d+N)*\d*M\d+(?:[eE][-+]?\d+)?(?!\S)"  # N is the other mark
_GROUPED = r"[-+]?[1-9]\d{0,2}(?:M\d{3})+(?:M\d{3}|N\d*)(?!\S)"  # 1,234.5 or 1,234,567
# Spaces and apostrophes are never decimal marks.
_SPACES = " \N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}'\u2019"
_SPACED = re.compile(rf"(?m)^[-+]?[1-9]\d{{0,2}}(?:[{_SPACES}]\d{{3}})+(?=[.,]|$)")


def is_decimal(mark: str, text: AnyStr) -> bool:
    """Return whether some number can only have this as its decimal mark, as 0,125 and 12,5 do."""
    return bool(_search(_DECIMAL, mark, text))


def find_grouped(mark: str, text: AnyStr) -> re.Match[AnyStr] | None:
    """Find the first number that can only have this as its thousands separator, as 1,234.5 does."""
    return _search(_GROUPED, mark, text)


def find_ambiguous(mark: str, text: AnyStr) -> re.Match[AnyStr] | None:
    """Find the first number in which this mark could be either, such as 1,234."""
    return _search(_EITHER, mark, text)


def explain_ambiguous(word: str, decimal: str = "") -> str:
    """Explain how to fix an ambiguous number. `decimal` is the file's decimal mark, if any."""
    whole, mark, rest = word[:-4], word[-4], word[-3:]
    return (
        f"the {'comma' if mark == ',' else 'point'} in {word!r} may be a thousands separator or a "
        f"decimal mark: save the numbers without thousands separators ({whole}{rest}), or write "
        f"{whole}{decimal or mark}{rest}0"
    )


def without_spaces(cells: str) -> str:
    """Take the spaces and apostrophes out of numbers such as 1 234,5, which have a line each."""
    if not any(space in cells for space in _SPACES):
        return cells
    return _SPACED.sub(lambda found: re.sub(f"[{_SPACES}]", "", found[0]), cells)


def without_thousands(mark: str, cells: str) -> str:
    """Take this separator out of the numbers in which it separates groups of three digits."""
    grouped = _pattern(f"(?:{_GROUPED}|{_EITHER})", mark)
    return re.sub(grouped, lambda found: found[0].replace(mark, ""), cells)


def _pattern(form: str, mark: str) -> str:
    other = MARKS.replace(mark, "")
    return r"(?<!\S)" + form.replace("M", re.escape(mark)).replace("N", re.escape(other))


def _search(form: str, mark: str, text: AnyStr) -> re.Match[AnyStr] | None:
    # Looking for the mark first is much faster, and most files lack one of the two.
    if isinstance(text, bytes):
        return re.search(_pattern(form, mark).encode(), text) if mark.encode() in text else None
    return re.search(_pattern(form, mark), text) if mark in text else None
