"""The longest frame that each action in the window causes, on a dive and on large inputs."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory

import numpy as np
import tomlkit

from divesim.engine.motion import Motion
from divesim.engine.motion.figures import at_frames
from divesim.game.bench.choreography import CROWD, played_by
from divesim.game.bench.measure import Result, script, standard_setup
from divesim.game.bench.window import in_a_window
from divesim.game.content import BUILT_IN
from divesim.game.content.files import toml_files
from divesim.game.formats.export import export
from divesim.game.simulation.record import sketch

NOTICED = "a pause that is noticed", 100.0  # ms
FILES = {"dives": 4000, "divers": 800, "pools": 150, "charts": 50}
MINUTES, RATE = 10, 120  # of the capture


def actions() -> Iterator[Result]:
    for case, prepare in CASES.items():
        with TemporaryDirectory() as name:
            home = Path(name)
            for kind in FILES:
                (home / "content" / kind).mkdir(parents=True)
            prepare(home)
            found = in_a_window(home, script("tour", case))
        for action, longest in found["longest"].items():
            yield Result(f"{case}_{action}", "ms", longest, *NOTICED)
        yield Result(f"{case}_memory", "MB", found["resident"], "the most for a dive", 500)


def _pool(home: Path) -> None:
    (home / "content/pools/long.toml").write_text("length = 50\nwidth = 25\n")


def _capture(home: Path) -> None:
    """Write a long BVH file of a dive played back and forth."""
    (diver,) = sketch(standard_setup()).performers
    frames = np.arange(len(diver.position))
    frames = np.resize(np.r_[frames, frames[::-1]], 60 * MINUTES * RATE)
    export(Motion(np.arange(len(frames)) / RATE, (at_frames(diver, frames),)), home / "long.bvh")


def _chart(home: Path) -> None:
    chart = played_by(CROWD).chart.model_dump(by_alias=True, exclude_none=True, warnings=False)
    (home / "content/charts/crowd.toml").write_text(tomlkit.dumps(chart), "utf-8")


def _content(home: Path) -> None:
    for kind, count in FILES.items():
        for at, path in enumerate(islice(cycle(toml_files(BUILT_IN / kind)), count)):
            copyfile(path, home / "content" / kind / f"{path.stem}-{at}.toml")


CASES = {
    "dive": lambda home: None,
    "pool": _pool,
    "capture": _capture,
    "chart": _chart,
    "content": _content,
}
