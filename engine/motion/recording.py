"""A Motion as a file: a ZIP archive of one JSON header and NumPy arrays. See docs/motion.md."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.math.arrays import Floats
from divesim.engine.motion import (
    LARGEST,
    LONGEST,
    MOST_THINGS,
    Channel,
    Event,
    Motion,
    Notes,
    Performer,
    Prop,
    Shape,
)
from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import readable, replacing

VERSION = 1
HEADER = "motion.json"
MOST_BYTES, MOST_HEADER_BYTES = 2**31, 2**23  # unpacked
SAMPLE = 8192  # bytes of an array that show how well it packs

Check = Callable[[Motion], None]  # raises ValueError for notes that the application cannot use
_Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Channel(_Part):
    name: str
    unit: str
    columns: tuple[str, ...]


class _Performer(_Part):
    name: str
    colour: _Colour
    look: Notes
    segments: Annotated[tuple[str, ...], Field(min_length=1, max_length=MOST_THINGS)]
    parents: tuple[int, ...]
    extras: set[Literal["mass", "inertia", "tips"]]  # the arrays that may be left out
    channels: list[_Channel]
    original: "_Performer | None"


class _Prop(_Part):
    name: str
    colour: _Colour
    shape: Shape


class _Version(_Part):
    version: int


class _Header(_Part):
    version: int
    title: str
    setting: Notes
    report: Notes
    events: tuple[Event, ...]
    channels: list[_Channel]
    performers: Annotated[list[_Performer], Field(min_length=1, max_length=MOST_THINGS)]
    props: Annotated[list[_Prop], Field(max_length=MOST_THINGS)]


def write(path: Path, motion: Motion, check: Check) -> None:
    with replacing(path) as temporary:
        with zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            _Writer(archive).motion(motion)
        try:
            _read(temporary, check)  # never leave a file that would not open
        except ValueError as error:
            raise BadInput(f"cannot write {path}: {_explain(error)}") from None


def read(path: Path, check: Check) -> Motion:
    try:
        return _read(readable(path, MOST_BYTES), check)
    except OSError as error:
        why = error.strerror or "it is damaged"
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError):
        why = "it is damaged, cut short, or not a recording"
    except (ValueError, BadInput) as error:
        why = _explain(error)
    raise BadInput(f"{path}: cannot be opened: {why}")


def _explain(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error)[:200]
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or HEADER}: {first['msg']}"[:200]


def _read(path: Path, check: Check) -> Motion:
    with zipfile.ZipFile(path) as archive:
        motion = _Reader(archive).motion()
    check(motion)
    return motion


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def motion(self, motion: Motion) -> None:
        self._arrays("", _pick(motion, "time"))
        for at, prop in enumerate(motion.props):
            arrays = _pick(prop, "size", "position", "orientation", "stretch")
            self._arrays(f"props/{at}/", {key: x for key, x in arrays.items() if x is not None})
        header = {
            "version": VERSION,
            **_pick(motion, "title", "setting", "report"),
            "events": [_pick(each, "time", "kind", "name", "performer") for each in motion.events],
            "channels": list(self._channels("", motion.channels)),
            "performers": [
                self._performer(f"performers/{at}/", performer)
                for at, performer in enumerate(motion.performers)
            ],
            "props": [_pick(prop, "name", "colour", "shape") for prop in motion.props],
        }
        self._archive.writestr(HEADER, json.dumps(header, indent=1))

    def _performer(self, folder: str, performer: Performer) -> dict[str, Any]:
        skeleton, original = performer.skeleton, performer.original
        known = _pick(performer, "mass", "inertia") | _pick(skeleton, "tips")
        extras = {name: array for name, array in known.items() if array is not None}
        self._arrays(folder, _pick(performer, "position", "orientation") | extras)
        self._arrays(folder, _pick(skeleton, "joints", "centres"))
        return _pick(performer, "name", "colour", "look") | {
            "segments": skeleton.names,
            "parents": [int(parent) for parent in skeleton.parents],
            "extras": list(extras),
            "channels": list(self._channels(folder, performer.channels)),
            "original": original and self._performer(f"{folder}original/", original),
        }

    def _channels(self, folder: str, channels: dict[str, Channel]) -> Iterator[dict[str, Any]]:
        for at, (name, channel) in enumerate(channels.items()):
            self._arrays(f"{folder}channels/{at}/", _pick(channel, "values"))
            yield {"name": name} | _pick(channel, "unit", "columns")

    def _arrays(self, folder: str, arrays: dict[str, Floats]) -> None:
        for name, array in arrays.items():
            member = f"{folder}{name}.npy"
            stored = None if _packs_well(array) else zipfile.ZipInfo(member)
            with self._archive.open(stored or member, "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)


class _Reader:
    """Reads a Motion from an archive, and raises ValueError for anything invalid."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        members = archive.infolist()
        self._sizes = {member.filename: member.file_size for member in members}
        _need(HEADER in self._sizes, "it is not a recording")
        _need(
            {member.compress_type for member in members}
            <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED},
            "it is packed by another method than deflate",
        )
        _need(sum(self._sizes.values()) <= MOST_BYTES, f"it is over {MOST_BYTES >> 30} GB unpacked")
        _need(
            self._sizes[HEADER] <= MOST_HEADER_BYTES,
            f"its header is over {MOST_HEADER_BYTES >> 20} MB",
        )

    def motion(self) -> Motion:
        with self._archive.open(HEADER) as file:
            text = file.read(self._sizes[HEADER])
        version = _Version.model_validate_json(text).version
        _need(version == VERSION, f"it is of version {version}, and this program reads {VERSION}")
        header = _Header.model_validate_json(text)
        time = self._array("time", -1).astype(float)
        self._frames = len(time)
        _need(len(time) and (np.diff(time) >= 1 / LARGEST).all(), "its time does not run forward")
        _need(time[-1] - time[0] <= LONGEST, f"it lasts more than {LONGEST // 3600} hours")
        names = [each.name for each in header.performers] + [each.name for each in header.props]
        _need(len(set(names)) == len(names), "two of its performers or props have one name")
        return Motion(
            time,
            tuple(
                self._performer(f"performers/{at}/", x) for at, x in enumerate(header.performers)
            ),
            tuple(self._prop(f"props/{at}/", prop) for at, prop in enumerate(header.props)),
            self._channels("", header.channels),
            tuple(sorted(header.events, key=lambda event: event.time)),
            header.title,
            header.setting,
            header.report,
        )

    def _performer(self, folder: str, header: _Performer) -> Performer:
        count, parents = len(header.segments), header.parents
        in_order = all(-1 <= parent < child for child, parent in enumerate(parents))
        _need(len(parents) == count and in_order, f"the segments of {folder} are not a tree")
        joints, centres = (self._array(folder + name, count, 3) for name in ("joints", "centres"))
        mass, inertia, tips = (
            self._array(folder + name, count, *shape) if name in header.extras else None
            for name, shape in (("mass", ()), ("inertia", (3, 3)), ("tips", (3,)))
        )
        _need(mass is None or (mass.min() >= 0 and mass.any()), f"{folder}mass is not positive")
        return Performer(
            header.name,
            Skeleton(header.segments, parents, joints, centres, tips),
            *self._poses(folder, count),
            header.colour,
            header.look,
            mass,
            inertia,
            self._channels(folder, header.channels),
            self._performer(f"{folder}original/", header.original) if header.original else None,
        )

    def _prop(self, folder: str, header: _Prop) -> Prop:
        size = self._array(folder + "size", -1, 3)
        _need(len(size) and size.min() >= 0, f"{folder}size is not positive")
        stretch = None
        if f"{folder}stretch.npy" in self._sizes:
            stretch = self._array(folder + "stretch", self._frames, len(size), 3)
            _need(stretch.min() >= 0, f"{folder}stretch is not positive")
        poses = self._poses(folder, len(size))
        return Prop(header.name, size, *poses, header.shape, header.colour, stretch)

    def _poses(self, folder: str, count: int) -> tuple[Floats, Floats]:
        turns = self._array(folder + "orientation", self._frames, count, 4)
        _need(
            np.abs(np.vecdot(turns, turns) - 1).max() < 0.01,
            f"{folder}orientation holds a quaternion that is not of unit length",
        )
        return self._array(folder + "position", self._frames, count, 3), turns

    def _channels(self, folder: str, headers: Sequence[_Channel]) -> dict[str, Channel]:
        return {
            each.name: Channel(
                each.unit,
                self._array(f"{folder}channels/{at}/values", self._frames, len(each.columns)),
                each.columns,
            )
            for at, each in enumerate(headers)
        }

    def _array(self, name: str, *shape: int) -> Floats:
        """Read an array and check its shape and values. A side of -1 may be of any length."""
        _need(f"{name}.npy" in self._sizes, f"{name} is missing")
        with self._archive.open(f"{name}.npy") as file:
            try:
                array = np.lib.format.read_array(file, allow_pickle=False)
            except Exception as error:  # a bad header raises any of several kinds
                raise ValueError(f"{name} is damaged, or is not an array of numbers") from error
        fits = array.ndim == len(shape) and all(
            side in (-1, found) for side, found in zip(shape, array.shape, strict=True)
        )
        _need(fits and array.dtype.kind in "fi", f"{name} has the wrong shape or type")
        array = array if array.dtype == np.float32 else array.astype(float, copy=False)
        _need((np.abs(array) <= LARGEST).all(), f"{name} holds a number that is NaN or absurd")
        return array


def _packs_well(array: Floats) -> bool:
    """Return whether a sample of the array compresses enough to be worth deflating.

    Poses hardly compress, and deflating them takes ten times as long as storing them.
    """
    sample = array[:: 1 + array.nbytes // SAMPLE].tobytes()
    return len(zlib.compress(sample, 1)) < 0.75 * len(sample)


def _pick(holder: object, *names: str) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in names}


def _need(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
