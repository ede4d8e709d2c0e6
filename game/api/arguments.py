"""Checking a script's arguments, as Typer checks the command line's."""

import functools
import inspect
import os
import re
import reprlib
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path
from types import UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

from divesim.engine.runtime.errors import BadInput

P = ParamSpec("P")
R = TypeVar("R")
Name = str | os.PathLike[str]  # a dive's number, the name of a content file, or a path

_WORDS = {
    str: "text",
    float: "a number",
    int: "a whole number",
    bool: "True or False",
    os.PathLike: "a path",
}


def type_checked(function: Callable[P, R]) -> Callable[P, R]:
    """Make a function raise BadInput for an argument that does not fit its annotation."""

    @functools.wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> R:
        hints = get_type_hints(function)
        del hints["return"]
        if "options" in hints:  # a TypedDict of further keywords
            hints |= get_type_hints(*get_args(hints.pop("options")))
        for name in keywords.keys() - hints.keys():
            raise BadInput(f"unknown keyword {name!r}: choose from {', '.join(hints)}")
        given = inspect.signature(function).bind(*args, **keywords).arguments
        given |= given.pop("options", {})
        for name, value in given.items():
            try:
                given[name] = _as(hints[name], value)
            except (TypeError, OverflowError):
                what = f"{_in_words(hints[name])}, not {reprlib.repr(value)}"
                raise BadInput(f"{name} takes {what}") from None
        return function(**given)  # type: ignore[call-arg]

    return call


def chosen(kind: str, typed: str, names: Collection[str]) -> str:
    """Find the name that was meant, in any letter case, and with or without its spaces."""
    plain = functools.partial(re.compile(r"[\s_-]").sub, "")
    for name in (typed, *names):
        if name in names and plain(name).casefold() == plain(typed).casefold():
            return name
    raise BadInput(f"unknown {kind} {typed!r}: choose from {', '.join(names)}")


def listed(values: str | Sequence[str] | None) -> list[str]:
    """Split one text, or each of several, at its commas."""
    texts = [values] if isinstance(values, str) else values or ()
    return [word.strip() for text in texts for word in text.split(",")]


def folders(content: Name | Sequence[Name]) -> list[Path]:
    """Turn one folder, or several, into a list of paths."""
    return [*map(Path, [content] if isinstance(content, str | os.PathLike) else content)]


def _as(hint: Any, value: Any) -> Any:
    """Convert a value to a type, so that 5 and NumPy's numbers become floats. Raises TypeError."""
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        for part in parts:
            with suppress(TypeError):
                return _as(part, value)
    elif kind is Literal:
        if isinstance(value, str) and value.lower() in parts:
            return value.lower()
    elif kind in (tuple, Sequence):
        if isinstance(value, tuple | list) and (kind is Sequence or len(value) == len(parts)):
            return tuple(_as(parts[0], each) for each in value)
    elif kind in (float, int):
        if isinstance(value, Real if kind is float else Integral) and not isinstance(value, bool):
            return kind(value)
    elif isinstance(value, kind) and not (kind in (str, os.PathLike) and "\0" in str(value)):
        return value
    raise TypeError


def _in_words(hint: Any) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return " or ".join(_in_words(part) for part in parts if part is not type(None))
    if kind is Literal:
        return " or ".join(map(repr, parts))
    if kind is tuple:
        return f"{len(parts)} values, each {_in_words(parts[0])}"
    if kind is Sequence:
        return f"a list, each item {_in_words(parts[0])}"
    return _WORDS.get(kind, f"a {kind.__name__}")
