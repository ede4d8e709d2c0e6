"""What many content files add to a command."""

import tomllib
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from divesim.game.bench.measure import Result, command, milliseconds
from divesim.game.content import BUILT_IN
from divesim.game.content.files import Files, toml_files
from divesim.game.dives.dive import Dive
from divesim.game.dives.index import Index

FILES = 5000


def content() -> Result:
    """Time finding out which dive each of 500 files holds."""
    with TemporaryDirectory() as folder:
        paths = _copies(dives := Path(folder) / "dives", FILES // 10)
        ours = milliseconds(lambda: Index(Files(Dive, [dives])))
        plain = milliseconds(lambda: [tomllib.loads(path.read_text("utf-8")) for path in paths])
    return Result("content", "ms", ours, "parsing them with tomllib", plain)


def listing() -> Result:
    """Time the whole of `divesim list dives` with 5,000 more files."""
    costs = []
    for count in (FILES, FILES // 10):
        with TemporaryDirectory() as folder:
            _copies(Path(folder) / "dives", count)
            costs.append(command("list", "dives", "--content", folder))
    return Result("listing", "ms", costs[0], "the same with a tenth as many", costs[1])


def _copies(folder: Path, count: int) -> list[Path]:
    """Write copies of the shipped dives, with whole techniques and no two alike."""
    folder.mkdir()
    for number, path in enumerate(islice(cycle(toml_files(BUILT_IN / "dives")), count)):
        (folder / f"{number}.toml").write_bytes(b"# %d\n" % number + path.read_bytes())
    return toml_files(folder)


BENCHMARKS = (content, listing)
