"""The body's NURBS surface, fitted through the cross-sections in content/anatomy.

The surface is modelled with arms out and legs apart, so that no part touches another.
"""

import functools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.surfaces.nurbs import Nurbs, ellipse, interpolate, loft
from divesim.engine.surfaces.quilt import MIRROR, Quilt
from divesim.game.athlete.joints import PARENTS, SEGMENTS
from divesim.game.content import built_in

DRAWN_HEIGHT = 1.7  # m, of the figures in the files
EASED_SECTIONS = 4  # over which a segment takes over from its parent's girth
KINDS = tuple(name.removesuffix("_l").removesuffix("_r") for name in SEGMENTS)
RIGHT = np.array([name.endswith("_r") for name in SEGMENTS])


@dataclass(frozen=True)
class Anatomy:
    quilt: Quilt
    # For each patch:
    tissue: tuple[str, ...]
    paint: tuple[str, ...]
    segment: Ints
    density: Floats  # kg/m³
    # For each control point:
    easing: Floats  # 0 where a segment meets its parent, rising to 1
    # For each segment:
    turns: Floats  # (15, 3, 3), from the rest pose to the modelled one
    rest_joints: Floats  # (15, 3) m

    @property
    def joints(self) -> Floats:
        """The joints' positions in the modelled pose."""
        return _chain(self.rest_joints, self.turns)

    @property
    def vertices(self) -> Floats:
        return self.quilt.basis @ self.quilt.points

    def scaled(self, height: float, girth: float) -> "Anatomy":
        """Scale the figure to `height`, then thicken each segment about its axis by `girth`."""
        shares = np.array([read("tissues")["segments"][kind]["girth"] for kind in KINDS])
        stretch = (np.eye(3) + np.multiply.outer((girth - 1) * shares, np.diag([1, 1, 0]))) * (
            height / DRAWN_HEIGHT
        )
        rest_joints = _chain(self.rest_joints, stretch)
        rest_joints[:, 2] = self.rest_joints[:, 2] * height / DRAWN_HEIGHT
        return self._stretched(stretch, rest_joints)

    def proportioned(self, legs: float, arms: float) -> "Anatomy":
        """Lengthen the limbs by these factors. The trunk changes to keep the height."""
        if legs == arms == 1:
            return self
        hip, ankle, neck = self.rest_joints[[*map(KINDS.index, ("pelvis", "foot", "head"))], 2]
        rise = (legs - 1) * (hip - ankle)
        trunk = 1 - rise / (neck - hip)
        lengths = {"pelvis": trunk, "chest": trunk, "thigh": legs, "shank": legs}
        lengths |= {"upper_arm": arms, "forearm": arms}
        stretch = np.array([np.diag([1, 1, lengths.get(kind, 1.0)]) for kind in KINDS])
        return self._stretched(stretch, _chain(self.rest_joints, stretch) + np.array([0, 0, rise]))

    def _stretched(self, stretch: Floats, rest_joints: Floats) -> "Anatomy":
        """Transform each segment in its own axes, and hang it from its new joint."""
        linear = self.turns @ stretch @ self.turns.mT
        shift = _chain(rest_joints, self.turns) - np.einsum("sij,sj->si", linear, self.joints)
        segment = self.segment[self.quilt.patch_of_point]
        own, parents = (
            np.einsum("pij,pj->pi", linear[by], self.quilt.points) + shift[by]
            for by in (segment, np.maximum(PARENTS, 0)[segment])
        )
        points = parents + self.easing[:, None] * (own - parents)
        return replace(self, quilt=replace(self.quilt, points=points), rest_joints=rest_joints)


def read(name: str) -> dict[str, Any]:
    return built_in(f"anatomy/{name}")


@functools.cache
def drawn_anatomy(sex: str) -> Anatomy:
    """Return the figure as its file gives it, before any scaling to a diver."""
    tables = read(sex)["patch"]
    patches = [_fit(table) for table in tables]
    tissues = [read("tissues")["tissues"][table["tissue"]] for table in tables]
    left = [KINDS.index(tissue["segment"]) for tissue in tissues]
    right = [len(KINDS) - 1 - KINDS[::-1].index(tissue["segment"]) for tissue in tissues]
    # Only a segment's first patch is sewn to its parent.
    rows = [
        np.indices(patch.weights.shape)[0].ravel() + EASED_SECTIONS * (left[at] in left[:at])
        for at, patch in enumerate(patches)
    ]
    exposed = [table.get("exposed", 1) for table in tables]  # a digit's root is inside its palm
    joints = np.array([read(sex)["joints"][kind] for kind in KINDS]) / 1000
    joints[RIGHT] *= MIRROR
    return Anatomy(
        Quilt.sewn(patches),
        tissue=tuple(table["tissue"] for table in tables) * 2,
        paint=tuple(table.get("paint", "skin") for table in tables) * 2,
        segment=np.array(left + right),
        density=np.tile(np.multiply([tissue["density"] for tissue in tissues], exposed), 2),
        easing=np.minimum(np.concatenate(rows * 2) / EASED_SECTIONS, 1),
        turns=_turns(),
        rest_joints=joints,
    )


def _fit(table: dict[str, str]) -> Nurbs:
    lines = (table.get("ovals") or table["sections"]).replace(",", " ").splitlines()
    points = np.loadtxt(lines).reshape(len(lines), -1, 3) / 1000
    return loft([ellipse(*oval) for oval in points]) if "ovals" in table else interpolate(points)


def _turns() -> Floats:
    angles = np.zeros((len(SEGMENTS), 2))
    for segment, (kind, parent) in enumerate(zip(KINDS, PARENTS, strict=True)):
        angles[segment] = read("tissues")["segments"][kind].get("turn", angles[max(parent, 0)])
    angles[RIGHT, 1] *= -1
    return Rotation.from_euler("YX", angles * [-1, 1], degrees=True).as_matrix()


def _chain(joints: Floats, matrices: Floats) -> Floats:
    """Return the joints' positions after each segment is transformed about its own joint."""
    moved = joints.copy()
    for segment, parent in enumerate(PARENTS[1:], start=1):
        moved[segment] = moved[parent] + matrices[parent] @ (joints[segment] - joints[parent])
    return moved
