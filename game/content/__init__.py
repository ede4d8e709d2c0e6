"""Content files: what they may hold, and where they are found."""

from functools import cache
from pathlib import Path
from typing import Any

import rtoml

BUILT_IN = Path(__file__).parents[2] / "content"


@cache
def built_in(name: str) -> dict[str, Any]:
    """Read built-in data that no mod replaces, such as "rules/table".

    Callers share the result, so none may change it.
    """
    return rtoml.loads((BUILT_IN / f"{name}.toml").read_text("utf-8"))
