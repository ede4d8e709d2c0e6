"""A chart with everything that it names looked up. Equal scripts give equal motions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Self

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.choreography.chart import Chart, Member
from divesim.game.choreography.clip import Clip
from divesim.game.content.messages import choices
from divesim.game.content.reader import checked, parse, read_text
from divesim.game.content.spec import Keys, Kind
from divesim.game.dives.dive import Dive
from divesim.game.dives.library import Library
from divesim.game.motion.performers import COLOURS
from divesim.game.motion.settings import BALL, BOARDS, PLATFORM
from divesim.game.venue.plan import plan_of

FIRST_CLIP, NO_GESTURE = "walk", "none"
ROOM = 0.25  # m from a diver's middle to the side of the platform or the board


@dataclass
class BrokenReference(Exception):
    keys: Keys
    what: str


@dataclass(frozen=True)
class Script:
    chart: Chart
    pool: Pool | None
    divers: tuple[Diver, ...]  # for each performer
    colours: tuple[str, ...]
    clips: dict[str, Clip | Dive]  # by the names that keys use; files are given in full

    @classmethod
    def read(
        cls, library: Library, name: str, diver: str | None = None, pool: str | None = None
    ) -> Self:
        path = library.file(Chart, name)
        try:
            return cls.of(library.one(Chart, name), library, path, diver, pool)
        except BrokenReference as end:
            raise parse(read_text(path), path).fault(end.keys, end.what) from None

    @classmethod
    def of(
        cls,
        chart: Chart,
        library: Library,
        path: Path,
        diver: str | None = None,
        pool: str | None = None,
    ) -> Self:
        """Look up a chart's names. `diver` is for those who name none; `pool` replaces its own."""
        _check_names(chart)
        with _blamed("pool"):
            basin = (
                library.pool(chart.pool if pool is None else pool)
                if chart.setting == "pool"
                else None
            )
        clips = {FIRST_CLIP: _filed(library, FIRST_CLIP)}
        for name, clip in chart.clips.items():
            with _blamed("clip", name):
                clips[name] = _located(clip, library, Chart, path)
        divers, colours, filed = [], [], cache(library.diver)
        for index, (member, spare) in enumerate(zip(chart.members, cycle(COLOURS))):
            look = chart.look_of(member)
            with _blamed("performer", index):
                worn = filed(look.pop("diver", diver)).model_dump()
                colours.append(look.get("colour", look.get("suit", spare)))
                worn["suit"] = look.pop("colour", worn["suit"])
                divers.append(checked(worn | look, Diver))
            for at, key in enumerate(member.keys):
                with _blamed("performer", index, "keys", at):
                    for used in (key.clip, None if key.gesture == NO_GESTURE else key.gesture):
                        if used and used not in clips:
                            clips[used] = _named(used, chart, library, path)
        script = cls(chart, basin, tuple(divers), tuple(colours), clips)
        for index, member in enumerate(chart.members):
            script._check_dives(index, member)
        return script

    def middle(self, dive: Dive) -> float:
        """Return the y of the platform or the board that a dive is from."""
        if not self.pool:
            raise BadInput(f'the dive {dive.number} needs setting = "pool"')
        tower = {self.chart.place: 0.0} | plan_of(self.pool, self.chart.place, ()).tower
        if dive.place not in tower:
            why = "one springboard" if dive.place.springboard else "too narrow a pool for more"
            raise BadInput(f'this chart has {why}: {dive.number} needs from = "{dive.place}"')
        return tower[dive.place]

    def _check_dives(self, index: int, member: Member) -> None:
        playing = FIRST_CLIP
        for at, key in enumerate(member.keys):
            begins, playing = key.clip not in (None, playing), key.clip or playing
            dive = self.clips[playing]
            with _blamed("performer", index, "keys", at):
                if isinstance(self.clips.get(key.gesture or ""), Dive):
                    raise BadInput("a dive cannot be a gesture")
                if key.lane and not (begins and isinstance(dive, Dive)):
                    raise BadInput("lane is for a key that starts a dive")
                if not isinstance(dive, Dive):
                    continue
                self.middle(dive)
                if key.at or key.heading is not None or key.gesture not in (None, NO_GESTURE):
                    raise BadInput(
                        "a dive is played as it was simulated, so it takes no at, heading or "
                        "gesture; lane moves it sideways"
                    )
                assert self.pool
                width = 0 if dive.place.springboard else dive.place.size[1]
                if abs(key.lane) > (most := max(width / 2 - ROOM, 0)):
                    raise BadInput(f"lane must be within {most:g} m of 0 from {dive.place}")


@contextmanager
def _blamed(*keys: str | int) -> Iterator[None]:
    try:
        yield
    except BadInput as fault:
        raise BrokenReference(keys, str(fault)) from None


def _check_names(chart: Chart) -> None:
    names: list[str] = []
    for index, member in enumerate(chart.members):
        if member.name in names:
            raise BrokenReference(("performer", index, "name"), f"{member.name!r} is given twice")
        if member.name in (BALL, PLATFORM, *BOARDS):
            raise BrokenReference(
                ("performer", index, "name"), f"{member.name!r} is the name of a prop"
            )
        if member.team and member.team not in chart.teams:
            hint = choices(member.team, list(chart.teams))
            raise BrokenReference(
                ("performer", index, "team"), f"there is no team {member.team!r}{hint}"
            )
        names.append(member.name)
    for at, key in enumerate(chart.ball.keys if chart.ball else ()):
        if key.holder and key.holder not in names:
            hint = choices(key.holder, names)
            raise BrokenReference(
                ("ball", "keys", at), f"no performer is called {key.holder!r}{hint}"
            )


def _named(name: str, chart: Chart, library: Library, path: Path) -> Clip | Dive:
    if name.lower().endswith(".bvh"):
        return _located(Clip(bvh=name), library, Chart, path)
    if library.files(Clip).find(name):
        return _filed(library, name)
    if library.files(Dive).find(name):
        return library.dive(name)
    if name[:3].isdigit():
        return library.dive(name, chart.place)
    known = [*chart.clips, *library.files(Clip).versions]
    raise BadInput(f"there is no clip or dive named {name[:60]!r}{choices(name[:60], known)}")


def _filed(library: Library, name: str) -> Clip | Dive:
    path = library.file(Clip, name)
    return _located(library.files(Clip).read(path), library, Clip, path)


def _located(clip: Clip, library: Library, kind: Kind, path: Path) -> Clip:
    for _, what in clip.missing_files(library, kind, path):
        raise BadInput(what)
    files = {"bvh": clip.bvh, "mapping": clip.mapping}
    found = {key: str(library.beside(kind, path, name)) for key, name in files.items() if name}
    return clip.model_copy(update=found)
