"""A diving simulator: type a dive number, and physics performs it. See docs/python.md."""

from pathlib import Path
from typing import TYPE_CHECKING

# The wheel has `engine`, `game`, `shaders` and `content` inside this package. A clone has them
# beside it, and its links to them are only for editors and mypy: Git on Windows may not make links.
if not Path(__path__[0], "content").is_dir():
    __path__.insert(0, str(Path(__path__[0]).parent))

__all__ = [
    "BadInput",
    "Channel",
    "Failure",
    "Motion",
    "Report",
    "Result",
    "Written",
    "export",
    "load",
    "plot",
    "render",
    "simulate",
]

if TYPE_CHECKING:
    from divesim.engine.motion import Channel, Motion
    from divesim.engine.runtime.errors import BadInput, Failure
    from divesim.game.api.functions import Result, Written, export, load, plot, render, simulate
    from divesim.game.simulation.report import Report
else:

    def __getattr__(name):
        """Load the interface on first use, so that importing this package costs nothing."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from divesim.engine import motion
        from divesim.game.api import functions

        return getattr(motion if name == "Channel" else functions, name)

    def __dir__():
        return __all__
