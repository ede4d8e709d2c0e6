"""A diver's skin: the body's surface, bent by a lattice at each joint, in a suit and a cap."""

import functools
from typing import Any

import numpy as np
from scipy import sparse

from divesim.engine.math.arrays import Bools, Floats
from divesim.engine.math.colours import rgb
from divesim.engine.math.curves import smoothstep
from divesim.engine.surfaces.ffd import Bend, Deformation
from divesim.engine.surfaces.painting import PaintedMesh, depth_inside
from divesim.engine.surfaces.quilt import MIRROR, Quilt
from divesim.engine.surfaces.skin import Skin, Tessellation
from divesim.game.athlete.anatomy import DRAWN_HEIGHT, KINDS, RIGHT, drawn_anatomy, read
from divesim.game.athlete.body import anatomy_of, build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import PARENTS, SEGMENTS

REMEMBERED = 32  # divers


def build_skin(diver: Diver) -> Skin:
    tessellate = functools.partial(tessellation, diver)
    return Skin(_deformation(diver.build), anatomy_of(diver).quilt, tessellate)


def forget_skins() -> None:
    """Clear the cached skins, which take about 2 MB each. Skins in use are not affected."""
    _deformation.cache_clear()
    tessellation.cache_clear()


@functools.lru_cache(4 * REMEMBERED)
def tessellation(diver: Diver, fineness: float) -> Tessellation:
    mesh = dressed(diver.sex, fineness, diver.cut, diver.pattern)
    paints, colours = read("paints")["paints"].values(), np.array([*palette(diver).values()])
    paint_of_vertex = np.empty(mesh.blend.shape[0], dtype=int)
    paint_of_vertex[mesh.triangles] = mesh.paint[:, None]
    return Tessellation(
        _quilt(diver.sex, fineness),
        mesh.blend,
        mesh.triangles.astype(np.uint32),
        colours[paint_of_vertex].astype(np.float32),
        np.array([paint["gloss"] for paint in paints], np.float32)[paint_of_vertex],
    )


def palette(diver: Diver) -> dict[str, Floats]:
    """Return each paint's sRGB colour. A paint may name one of the diver's own colours."""
    own, colours = diver.model_dump(), {}
    for name, paint in read("paints")["paints"].items():
        code = own.get(paint["colour"], paint["colour"])
        colours[name] = rgb(code) * paint.get("tint", 1)
    return colours


@functools.cache
def _quilt(sex: str, fineness: float) -> Quilt:
    return Quilt.sewn(drawn_anatomy(sex).quilt.patches, fineness)


@functools.cache
def dressed(sex: str, fineness: float, *styles: str) -> PaintedMesh:
    """Return the figure's mesh, painted with the regions that these styles of suit call for."""
    anatomy, names = drawn_anatomy(sex), list(read("paints")["paints"])
    quilt = _quilt(sex, fineness)
    vertices = quilt.basis @ quilt.points * 1000
    paint = np.array([names.index(name) for name in anatomy.paint])[quilt.patch_of_triangle]
    mesh = PaintedMesh(sparse.eye_array(len(vertices), format="csr"), quilt.triangles, paint)
    for region in (*read("paints")["either"], *read("paints")[sex]):
        if region.get("style") in (None, *styles):
            depth = functools.partial(_depth, region)
            under = mesh.paint == names.index(region.get("over", "skin"))
            mesh = mesh.painted(vertices, depth, names.index(region["paint"]), over=under)
    return mesh.separated()


def _depth(region: dict[str, Any], points: Floats) -> Floats:
    x, y, z = points.T
    seen = np.c_[abs(y), z]
    back, front = (depth_inside(np.array(region[side]), seen) for side in ("back", "front"))
    return back + (front - back) * np.interp(x, region["between"], [0, 1])


@functools.lru_cache(REMEMBERED)
def _deformation(diver: Diver) -> Deformation:
    anatomy, skeleton = anatomy_of(diver), build_body(diver).skeleton
    points, segments = anatomy.quilt.points, anatomy.segment[anatomy.quilt.patch_of_point]
    return Deformation(skeleton, anatomy.joints, anatomy.turns, points, segments, bends_of(diver))


def bends_of(diver: Diver) -> list[Bend]:
    """Return the bend at the joint of each segment but the root."""
    anatomy = anatomy_of(diver)
    millimetre, quilt = diver.height / DRAWN_HEIGHT / 1000, anatomy.quilt
    segments = anatomy.segment[quilt.patch_of_point]
    on_right = quilt.patch_of_point >= len(anatomy.segment) / 2
    bends = []
    for child, kind in enumerate(KINDS[1:], start=1):
        holds = np.isin(segments, (PARENTS[child], child))
        if kind not in SEGMENTS:  # a limb bends only its own half of the trunk
            holds &= on_right == RIGHT[child]
        unit = millimetre * MIRROR ** RIGHT[child]
        bends.append(_bend(read("lattices")[kind], holds, unit))
    return bends


def _bend(table: dict[str, Any], holds: Bools, unit: Floats) -> Bend:
    """Build a joint's bend from its lattice table.

    `unit` is a millimetre of the table along each of the segment's axes, in metres.
    """

    def swing(places: Floats) -> Floats:
        x, y, z = (places / unit).T
        middle, span = table["fold"]
        for side, out in (("front", x), ("back", -x), ("left", y), ("right", -y)):
            reach, side_middle, side_span = table.get(side, [1, *table["fold"]])
            middle += (side_middle - table["fold"][0]) * np.maximum(out / reach, 0)
            span *= (side_span / table["fold"][1]) ** np.clip(out / reach, 0, 1)
        return smoothstep((z - middle) / span + 0.5)

    def twist(places: Floats) -> Floats:
        if "twist" not in table:
            return swing(places)
        start, end = table["twist"]
        return swing(places) * np.clip((places[:, 2] / unit[2] - start) / (end - start), 0, 1)

    def lift(places: Floats) -> Floats:
        total = np.zeros_like(places)
        for each in table.get("lift", []):
            distance = np.linalg.norm((places / unit - each["centre"]) / each["radii"], axis=1)
            total += np.outer(smoothstep(1 - distance), each["by"] * unit)
        return total

    rounding = np.copysign(table.get("rounding", 0), table["fold"][1]) * unit[2]
    return Bend(holds, table["cell"] * unit[2], swing, twist, rounding, lift)
