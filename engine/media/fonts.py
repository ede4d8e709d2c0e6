"""The fonts that come in the wheels of Dear ImGui and Matplotlib."""

from importlib.util import find_spec
from pathlib import Path
from typing import Literal

Face = Literal["Regular", "Bold"]


def roboto(face: Face) -> Path:
    """Return the path of Roboto, which has Latin, Greek and Cyrillic letters."""
    return _folder("imgui_bundle") / "assets" / "fonts" / "Roboto" / f"Roboto-{face}.ttf"


def dejavu(face: Face) -> Path:
    """Return the path of DejaVu Sans, which also has Arabic, Hebrew and many symbols."""
    name = "DejaVuSans-Bold.ttf" if face == "Bold" else "DejaVuSans.ttf"
    return _folder("matplotlib") / "mpl-data" / "fonts" / "ttf" / name


def _folder(package: str) -> Path:
    found = find_spec(package)  # without importing it, which is slow
    assert found and found.origin
    return Path(found.origin).parent
