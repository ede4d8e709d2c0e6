"""What the window remembers from one run to the next."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from divesim.engine.render.quality import Quality
from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.files import replacing
from divesim.game.content import folders

log = logging.getLogger(__name__)

SMALLEST = (480, 270)  # points
Points = Annotated[int, Field(ge=1)]
Side = Literal["Athlete", "Board", "Technique", "Score"]  # stored keys, not the titles


class Settings(BaseModel):
    size: tuple[Points, Points] = (1280, 720)  # points
    quality: Quality | None = None  # None for the one that holds the frame rate
    camera: str = ""
    overlays: set[str] = set()
    loop: bool = True
    browsing: bool = False
    side: Side | None = None  # the panel on the right
    plotting: bool = False
    plots: list[str] = ["Height", "Rotation rate", "Inertia"]
    lines: dict[str, list[str]] = {}  # of the plots that have too many to show them all
    folder: Path | None = None  # where a file was last opened or saved


def load() -> Settings:
    """Read the settings, or return the defaults if the file is missing or damaged."""
    with suppress(OSError, ValidationError):
        return Settings.model_validate_json(_path().read_bytes())
    return Settings()


def store(settings: Settings) -> None:
    try:
        with replacing(_path(), cache=True) as temporary:
            temporary.write_text(settings.model_dump_json(indent=2), "utf-8")
    except (Failure, ValueError) as error:  # the latter for a folder whose name is not Unicode
        log.warning("the window's settings were not kept: %s", error)


def _path() -> Path:
    return folders.settings() / "window.json"
