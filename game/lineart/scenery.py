"""A motion's setting and props, as far as a line drawing shows them."""

from dataclasses import dataclass, field

import numpy as np

from divesim.engine.lineart import props
from divesim.engine.lineart.page import INK
from divesim.engine.lineart.projection import Projection
from divesim.engine.lineart.solids import Solids
from divesim.engine.math.arrays import Floats
from divesim.engine.math.colours import rgb
from divesim.engine.math.quaternions import matrices
from divesim.engine.motion import Prop
from divesim.engine.scene.camera import FAR
from divesim.game.apparatus.pool import DECK_LEVEL
from divesim.game.motion.settings import BOARDS, Gridiron, Poolside, setting_of
from divesim.game.venue import gridiron
from divesim.game.viewing.subject import Subject

FAINT, WAVE = rgb("#c3c7cd"), rgb("#5b9fc9")
WATER, CONCRETE = rgb("#e6f3fa"), rgb("#eeeeec")
GRID_LINES = 16  # across the longer side of a floor, at most
DECK = 20.0  # m behind the water
RULER = -1.2  # m, the x of the scale of heights


@dataclass
class Scenery:
    solids: list[Solids] = field(default_factory=list)
    lines: list[tuple[Floats, Floats]] = field(default_factory=list)  # segments, and their colour
    backdrop: list[Solids] = field(default_factory=list)  # hides nothing, and has no edges
    notes: list[tuple[str, Floats]] = field(default_factory=list)  # text at a point


def scenery_of(subject: Subject, moment: float, view: Projection) -> Scenery:
    motion, scenery = subject.motion, Scenery()
    setting = setting_of(motion)
    if isinstance(setting, Poolside):
        _pool(scenery, setting, view)
    elif isinstance(setting, Gridiron) and not view.parallel:
        scenery.lines.append((gridiron.lines(), FAINT))
    else:
        _floor(scenery, subject, subject.crash.floor if subject.crash else 0.0, view)
    for prop in motion.props:
        position, orientation = motion.pose(prop, moment)
        size, colour = motion.size(prop, moment), rgb(prop.colour)
        if isinstance(setting, Poolside) and prop.name in BOARDS:
            scenery.solids += _board(setting, prop, position, matrices(orientation), view)
            continue
        solids, cords = props.solids_of(
            prop.shape, size, position, matrices(orientation), colour, view
        )
        scenery.solids += solids
        if len(cords):
            scenery.lines.append((cords, (INK + colour) / 3))
    return scenery


def _horizon(level: float, view: Projection) -> Floats:
    """Return the ends of a level line across the page, behind everything."""
    reach = view.axes[0] * view.size[0] / view.scale
    return np.append(view.camera.target[:2], level) - FAR * view.axes[2] + np.array([-reach, reach])


def _floor(scenery: Scenery, subject: Subject, level: float, view: Projection) -> None:
    if view.parallel:  # such a view is always level
        scenery.lines.append((_horizon(level, view)[None], INK))
        return
    low, high = subject.corners.min(axis=0)[:2] - 1, subject.corners.max(axis=0)[:2] + 1
    step = np.ceil((high - low).max() / GRID_LINES)
    low, high = step * np.floor(low / step), step * np.ceil(high / step)
    scenery.lines.append((_grid(low, high, step, level), FAINT))


def _grid(low: Floats, high: Floats, step: float, level: float) -> Floats:
    """Return the grid lines of a level rectangle, in cells about `step` wide."""
    counts = np.ceil((high - low) / step).astype(int) + 1
    xs, ys = map(np.linspace, low, high, counts)
    across = [[(x, y, level) for y in ys[[0, -1]]] for x in xs]
    return np.array(across + [[(x, y, level) for x in xs[[0, -1]]] for y in ys])


def _pool(scenery: Scenery, setting: Poolside, view: Projection) -> None:
    pool, place = setting.pool, setting.place
    (near, _, _), (far, half, _) = pool.corners
    if view.parallel:  # the pool is cut through, and its water runs on to the edge of the page
        surface = _horizon(0, view)
        water = np.r_[surface, surface[::-1] - (0, 0, pool.depth)]
        scenery.lines.append((water.reshape(2, 2, 3), WAVE))
        scenery.solids.append(_block((near - DECK, 0, -pool.depth), (near, 0, DECK_LEVEL), view))
    else:
        water = np.array([(near, -half, 0), (far, -half, 0), (far, half, 0), (near, half, 0)])
        scenery.lines.append((_grid(water[0, :2], water[2, :2], 2.5, 0), props.tinted(WAVE, 0.5)))
        scenery.solids.append(_block((near - DECK, -half, 0), (near, half, DECK_LEVEL), view))
    scenery.backdrop.append(props.polygons(water[None], WATER, view, np.zeros(1, bool)))

    if not place.springboard:
        length, width, depth = place.size
        low, high = (-length, -width / 4, DECK_LEVEL), (1 - length, width / 4, place.height - depth)
        scenery.solids.append(_block(low, high, view))
    metres = np.arange(1.0, place.height - 0.5)
    if len(metres):
        ticks = [[(RULER, 0, z), (RULER + 0.15, 0, z)] for z in metres]
        scenery.lines.append((np.array([*ticks, [(RULER, 0, 0), (RULER, 0, metres[-1])]]), FAINT))
        scenery.notes += [(f"{z:g} m", np.array([RULER - 0.45, 0, z])) for z in metres]


def _block(low: tuple[float, ...], high: tuple[float, ...], view: Projection) -> Solids:
    return props.prism(np.where(props.BOX < 0, low, high), CONCRETE, view)


def _board(
    setting: Poolside, prop: Prop, position: Floats, turns: Floats, view: Projection
) -> list[Solids]:
    """Build a board as one plank through its links and back from the fulcrum, on its stand."""
    links = position[:, None, None] + (props.BOX * prop.size[:, None, None] / 2) @ turns[:, None].mT
    sections = np.r_[links[:1, 0], links[:1, 0], (links[:-1, 1] + links[1:, 0]) / 2, links[-1:, 1]]
    sections[0, :, 0] = back = -setting.pool.board.length
    x, y, z = sections[1].min(axis=0)
    side, frame, base = y + prop.size[0, 1], z - 0.15, z - 0.35
    return [
        _block((back, y, frame), (back + 0.15, side, z), view),
        _block((x - 0.08, y, frame), (x + 0.08, side, z), view),
        _block((back, y, base), (x + 0.3, side, frame), view),
        _block((back + 0.4, y + 0.1, DECK_LEVEL), (back + 1, side - 0.1, base), view),
        props.prism(sections, props.tinted(rgb(prop.colour), 0.5), view),
    ]
