"""Exporting any Motion as a file for another program."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from divesim.engine.ecs.bodies import Figure
from divesim.engine.formats import gltf, joints, tables
from divesim.engine.formats.keyframes import Deviation
from divesim.engine.formats.scene import Scene, Scenery
from divesim.engine.formats.vrml import writing
from divesim.engine.formats.vrml.building import graph_of
from divesim.engine.formats.vrml.controls import LENS
from divesim.engine.math.arrays import Ints
from divesim.engine.motion import Motion, Performer, Prop
from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import replacing
from divesim.engine.scene.camera import Camera
from divesim.game.crash.tables import write_table
from divesim.game.formats.actors import actor_of, actors_of
from divesim.game.formats.recordings import write_recording
from divesim.game.formats.scenery import scenery_of
from divesim.game.motion.origin import protect_inputs
from divesim.game.motion.settings import BOARDS, PLATFORM, CrashSite, Poolside, setting_of
from divesim.game.viewing.cameras import Director
from divesim.game.viewing.subject import Subject, Take

RECORDING = ".motion"
TABLES: dict[str, Callable[[Motion], Iterator[str]]] = {
    ".csv": tables.pose_table,
    ".bvh": tables.bvh,
}
SCENES: dict[str, Callable[[Scene], bytes]] = {
    ".glb": gltf.glb,
    ".wrl": lambda scene: writing.vrml(graph_of(scene)),
    ".x3d": lambda scene: writing.x3d(graph_of(scene)),
    ".html": lambda scene: writing.page(graph_of(scene), scene.title),
}
SUFFIXES = (RECORDING, *TABLES, *SCENES)
SHAPE, ROOM = (4, 3), 1.15  # of a viewer's window, and the margin that keeps the panel clear


@dataclass(frozen=True)
class Choices:
    tolerance: Deviation | None = None  # None keeps every frame
    remove: Sequence[str] = ()  # joints' names, in which * stands for anything
    remove_still: bool = False
    scenery: bool | None = None  # None: in a world, but not in glTF
    layout: str | None = None  # of a crash table, in place of the usual .csv

    def check(self, path: Path) -> None:
        suffix, scenes = path.suffix.lower(), ", ".join(SCENES)
        if suffix not in SUFFIXES:
            raise BadInput(f"cannot export to {path}: the name must end in {', '.join(SUFFIXES)}")
        if self.layout and (suffix != ".csv" or self.remove or self.remove_still):
            raise BadInput("--to-layout writes a whole body, to a file whose name ends in .csv")
        if self.tolerance and suffix not in SCENES:
            raise BadInput(f"a {suffix} file holds every frame; --compress is for {scenes}")
        if self.scenery is not None and suffix not in SCENES:
            raise BadInput(f"--scenery and --no-scenery are for {scenes}")
        if (self.remove or self.remove_still) and suffix == RECORDING:
            raise BadInput("a recording holds the whole motion, so no joint can be removed from it")

    def performers(self, motion: Motion, path: Path) -> list[Performer]:
        """Return the performers to write. A table has an imported motion's own skeletons."""
        own = path.suffix.lower() in TABLES and self.layout != "calspan"
        return [each.original or each if own else each for each in motion.performers]


def export(motion: Motion, path: Path, choices: Choices = Choices()) -> list[str]:
    """Write a motion to a file, and return sentences on what removal and compression did."""
    choices.check(path)
    protect_inputs(path, motion)
    suffix = path.suffix.lower()
    if suffix == RECORDING:
        write_recording(path, motion)
        return []
    if choices.layout:
        write_table(motion, path, choices.layout)
        return []
    performers = choices.performers(motion, path)
    ancestors = _kept_ancestors(performers, choices)
    report = _removal(performers, ancestors) if choices.remove or choices.remove_still else []
    with replacing(path) as temporary:
        if suffix in TABLES:
            fewer = tuple(map(joints.without, performers, ancestors))
            props = (
                () if isinstance(setting_of(motion), CrashSite) else motion.props
            )  # seat and belts
            table = replace(motion, performers=fewer, props=tuple(filter(_is_loose, props)))
            with temporary.open("w", encoding="utf-8", errors="replace", newline="") as file:
                file.writelines(TABLES[suffix](table))
            return report
        scenery = suffix != ".glb" if choices.scenery is None else choices.scenery
        scene = _scene(motion, ancestors, scenery)
        data = SCENES[suffix](scene)
        if choices.tolerance:
            thin, worst = scene.compressed(choices.tolerance)
            whole, data = len(data), SCENES[suffix](thin)
            report.append(
                f"Kept {thin.keys:,} of {scene.keys:,} keys: {len(data) / 1000:,.0f} kB "
                f"in place of {whole / 1000:,.0f} kB, which saves {1 - len(data) / whole:.0%}. "
                f"The worst error is {math.degrees(worst.angle):.2f} degrees "
                f"and {1000 * worst.distance:.2f} mm."
            )
        temporary.write_bytes(data)
    return report


def _scene(motion: Motion, ancestors: list[Ints], scenery: bool) -> Scene:
    drawn = (PLATFORM,) if scenery and isinstance(setting_of(motion), Poolside) else ()
    return Scene(
        motion.title,
        motion.time - motion.time[0],
        list(map(actor_of, motion.performers, ancestors)),
        [actor for prop in motion.props if prop.name not in drawn for actor in actors_of(prop)],
        scenery_of(motion) if scenery else Scenery(floor=-math.inf),
        _overview(motion),
    )


def _overview(motion: Motion) -> Camera:
    """Return a camera that shows the whole motion, with a VRML world's fixed field of view."""
    first = motion.performers[0]
    figure = Figure.posed(first.skeleton, first.position[0], first.orientation[0])
    take = Take(Subject(motion, first), motion.time[0], figure, SHAPE)
    camera = replace(Director("orbit").aim(take), field_of_view=LENS)
    return replace(camera, distance=ROOM * camera.holding(take.subject.corners, SHAPE).distance)


def _is_loose(prop: Prop) -> bool:
    """Tell whether a prop is a moving body, such as a ball, and not part of the venue."""
    return prop.name not in BOARDS and bool(np.ptp(prop.position, axis=0).any())


def _kept_ancestors(performers: Sequence[Performer], choices: Choices) -> list[Ints]:
    removed = [set(joints.motionless(x) if choices.remove_still else ()) for x in performers]
    for pattern in choices.remove:
        named = [_named(each, pattern) for each in performers]
        if not any(named):
            names = ", ".join(performers[0].skeleton.names[1:60])
            raise BadInput(
                f"no joint that can be removed is called {pattern!r}: choose from {names}"
            )
        removed = [before | more for before, more in zip(removed, named, strict=True)]
    return [
        joints.kept_ancestors(x.skeleton, gone) for x, gone in zip(performers, removed, strict=True)
    ]


def _named(performer: Performer, pattern: str) -> set[int]:
    """Return the joints that match a pattern. Roots are left out, as they place the figure."""
    skeleton, pattern = performer.skeleton, pattern.strip().casefold().replace("[", "[[]")
    return {
        joint
        for joint, name in enumerate(skeleton.names)
        if skeleton.parents[joint] >= 0 and fnmatchcase(name.casefold(), pattern)
    }


def _removal(performers: Sequence[Performer], ancestors: list[Ints]) -> list[str]:
    gone = [
        name
        for performer, ancestor in zip(performers, ancestors, strict=True)
        for joint, name in enumerate(performer.skeleton.names)
        if ancestor[joint] != joint
    ]
    names = f": {', '.join(dict.fromkeys(gone))}" if gone else ""
    return [f"Removed {len(gone)} of {sum(map(len, ancestors))} joints{names}."]
