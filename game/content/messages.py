"""Saying what is wrong in a content file, in the terms of the person who wrote it."""

import re
import reprlib
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from divesim.game.content.spec import COLOUR, Extension, Keys

_MOST_CHOICES = 40
_DECIMAL_COMMA = re.compile(r"(-?\d+),(\d+)\s*[A-Za-z]*")
_WITH_UNIT = re.compile(r"-?[\d.]+\s*(cm|mm|m|kg|lbs?|ft|in|ms|s|deg|°)", re.IGNORECASE)
_TOML_TYPES = {
    "model_type": "a table",
    "dict_type": "a table",
    "tuple_type": "a list",
    "list_type": "a list",
    "float_type": "a number",
    "float_parsing": "a number",
    "string_type": "text in quotes",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Return a hint such as " (did you mean height?)", or "" if no spelling is close."""
    spellings = {name.casefold(): name for name in known}
    close = [spellings[name] for name in get_close_matches(typed.casefold(), spellings)]
    return f" (did you mean {' or '.join(close)}?)" if close else ""


def choices(typed: str, known: list[str]) -> str:
    """Return a spelling hint followed by the list of allowed values."""
    listed = ", ".join(known[:_MOST_CHOICES]) + (", ..." if known[_MOST_CHOICES:] else "")
    return f"{suggestion(typed[:60], known)}; allowed: {listed or 'none'}"


def explain_syntax(what: str, line: str) -> str:
    """Explain a TOML syntax error, given `what` the parser said about `line`."""
    key, equals, rest = (part.strip() for part in line[:1000].partition("="))
    value = rest.partition("#")[0].strip()
    if "duplicate" in what:
        return f"{key[:40]}: this {'key' if equals else 'table'} is given twice"
    if not equals or "#" in key:
        return f"expected `key = value` or `[table]`, not {reprlib.repr(line.strip())}"
    if re.search("[“”„\u2018\u2019]", value):
        return f'{key[:40]}: use straight quotes ("), not curly ones'
    if "\N{NO-BREAK SPACE}" in line:
        return f"{key[:40]}: this line holds a no-break space; type an ordinary one"
    if "\N{MINUS SIGN}" in value or "\N{EN DASH}" in value:
        return f"{key[:40]}: type a plain hyphen (-) for a minus"
    if re.match(COLOUR, rest[:7]):
        return f'{key[:40]}: a colour needs quotes: "{rest[:7]}"'
    inline = re.findall(r"(\w+)\s*=\s*((?:[^,{}]|,(?=\d))+)", value) if value[:1] in "{[" else []
    for name, written in [(key, value), *inline]:
        if advice := _value_advice(name, written.strip()):
            return f"{name[:40]}: {advice}"
    return f"{key[:40]}: {what}"


def _value_advice(key: str, value: str) -> str:
    """Suggest how to correct a value that is not valid TOML, or return ""."""
    if _WITH_UNIT.fullmatch(value) and key != "from":
        return _number_advice(value)
    if value in ("True", "False", "TRUE", "FALSE"):
        return f"write {value.lower()} in small letters"
    if re.fullmatch(r"-?(\.\d+|\d+\.)", value):
        return f"write a digit on each side of the point: {float(value)}"
    if re.fullmatch(r"(?!true$|false$)(?=.*[^\W\d])[\w. -]{1,40}", value):
        return f'text needs quotes: "{value}"'
    return _number_advice(value)


def explain_value(error: ErrorDetails, keys: Keys, spec: type[BaseModel]) -> str:
    """Explain a validation error. `keys` lead to the bad value, or to a missing key's table."""
    kind, value = error["type"], error["input"]
    if kind == "missing" and isinstance(error["loc"][-1], str):
        needed = [key for key, field in _fields(spec, keys).items() if field.is_required()]
        return f"{_dotted((*keys, error['loc'][-1]))} is missing; needed: {', '.join(needed)}"

    siblings = _fields(spec, keys[:-1])
    if kind == "extra_forbidden":
        known = [*siblings, *(Extension.model_fields if len(keys) == 1 else ())]
        if len(keys) > 1 and keys[-1] in _fields(spec, ()) | Extension.model_fields:
            return f"unknown key {_dotted(keys)}; move it above the first line in [brackets]"
        return f"unknown key {_dotted(keys)}{choices(str(keys[-1]), known)}"

    if kind == "value_error":
        what = str(error["ctx"]["error"])
    elif kind == "too_long":
        what = f"{len(value):,} are too many; the limit is {error['ctx']['max_length']:,}"
    else:
        field = siblings.get(str(keys[-1])) if keys else None
        what = f"{_allowed(error, field)}, not {reprlib.repr(value)}"
    if isinstance(value, str) and kind != "string_type" and (advice := _number_advice(value)):
        what += f"; {advice}" if kind == "float_parsing" or "comma" in advice else ""
    elif keys[-1:] == ("height",) and kind == "less_than_equal" and 100 <= float(value) <= 250:
        what += f"; that looks like centimetres, so write {float(value) / 100:g} (metres)"
    return f"{_dotted(keys)}: {what}" if keys else what


def _allowed(error: ErrorDetails, field: FieldInfo | None) -> str:
    if error["type"] in _TOML_TYPES:
        return f"should be {_TOML_TYPES[error['type']]}"
    if error.get("ctx", {}).get("pattern") == COLOUR:
        return 'should be a colour of six hexadecimal digits, such as "#14307a"'
    if field and error["type"] in ("greater_than_equal", "less_than_equal"):
        ends = {
            end: getattr(rule, end)
            for rule in field.metadata
            for end in ("ge", "le")
            if hasattr(rule, end)
        }
        if len(ends) == 2:
            return f"should be from {ends['ge']:g} to {ends['le']:g}"
    return re.sub(r"^\w+ should", "should", error["msg"])


def _number_advice(value: str) -> str:
    if found := _DECIMAL_COMMA.fullmatch(value):
        thousands = f", or {found[1]}{found[2]} for thousands" if len(found[2]) == 3 else ""
        return f"write a decimal point, not a decimal comma: {found[1]}.{found[2]}{thousands}"
    if found := _WITH_UNIT.fullmatch(value):
        return f"write the number without {found[1]!r}, in metres, kilograms, seconds or degrees"
    return ""


def _dotted(keys: Keys) -> str:
    """Format keys as a path such as `state[2].gain`, counting from 1."""
    parts = (f"[{key + 1}]" if isinstance(key, int) else f".{key[:40]}" for key in keys)
    return "".join(parts).removeprefix(".")


def _fields(annotation: Any, keys: Keys) -> dict[str, FieldInfo]:
    """Return the fields of the table that `keys` lead to, by their names in a file."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = {field.alias or name: field for name, field in annotation.model_fields.items()}
    else:  # a list, a mapping or a union of specs
        fields = {}
        for inner in get_args(annotation):
            fields |= _fields(inner, ())
    for depth, key in enumerate(keys, 1):
        if key in fields:
            return _fields(fields[str(key)].annotation, keys[depth:])
    return fields
