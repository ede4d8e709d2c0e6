"""Writing a spec as a new file that a person can read and edit."""

from typing import Any

import tomlkit

from divesim.game.content.spec import Spec, Table


def spec_text(spec: Spec) -> str:
    return tomlkit.dumps(_tidy(spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)))


def entry_table(fields: Table) -> Table:
    """Format a state for writing. Its tables of axes are long, so they go last, an axis a line."""
    long = {key: _tidy(fields[key]) for key in ("pose", "delay", "arc") if key in fields}
    return {key: styled(value) for key, value in fields.items() if key not in long} | long


def styled(value: Any) -> Any:
    """Format a value to be written on one line."""
    if not isinstance(value, dict):
        return _tidy(value)
    table = tomlkit.inline_table()
    table.update(_tidy(value))
    return table


def _tidy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value
