"""Turning figures and scenery into one drawing."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from divesim.engine.lineart import mannequin
from divesim.engine.lineart.hiding import flat_fills, trace, visible_lines
from divesim.engine.lineart.page import Drawing, Label, Strokes
from divesim.engine.lineart.projection import Projection
from divesim.engine.lineart.props import tinted
from divesim.engine.lineart.solids import Solids, together
from divesim.engine.math.arrays import Floats
from divesim.engine.math.colours import rgb
from divesim.engine.math.quaternions import rotate
from divesim.engine.motion import Performer
from divesim.engine.scene.overlays import Dots, Lines
from divesim.game.lineart.physique import SIDES, Detail, mannequin_of
from divesim.game.lineart.scenery import WAVE, Scenery
from divesim.game.motion.performers import diver_of
from divesim.game.viewing.style import Style

PEN, FINEST, BOLDEST = 0.01, 0.9, 0.0035  # m; pixels; a share of the picture's shorter side
FINER = 0.7  # of the pen, for lines that are not of a solid
LETTERING, SMALLEST_LETTERING = 0.02, 8  # a share of the picture's shorter side; pixels
DETAIL_FROM = (25, 75)  # pixels for a metre, from which a figure has each further Detail
FEW = 6  # figures; more must be larger for the same detail
SUNK = 0.75 * WAVE
FAR_SHADE = 0.16  # by which the side view darkens the far arm and leg
OVERLAY_SHADE = 0.75  # their colours were chosen for a darker ground than paper
Pose = tuple[Floats, Floats]


@dataclass(frozen=True)
class LineRenderer:
    """Draws figures, scenery and overlays in one style and from one view."""

    style: Style
    view: Projection
    wet: bool  # lines under z = 0 take the colour of water
    crowd: int = 1  # figures in the drawing

    @property
    def pen(self) -> float:
        return max(min(PEN * self.view.scale, BOLDEST * min(self.view.size)), FINEST)

    def figure(self, performer: Performer, pose: Pose) -> Solids:
        view, diver = self.view, diver_of(performer)
        if not diver:
            colour = tinted(rgb(performer.colour))
            return mannequin.of_bones(performer.skeleton, colour).posed(*pose)
        scale = view.scale_at(pose[0][0]) / max(self.crowd / FEW, 1) ** 0.5
        detail = Detail(bisect(DETAIL_FROM, scale))
        solids = mannequin_of(diver, self.style, detail).posed(*pose)
        if self.style != Style.SIDE:
            return solids
        away = np.clip(-SIDES * (rotate(pose[1][0], (0, 1, 0)) @ view.axes[2]), 0, 1)
        return replace(solids, colour=solids.colour - FAR_SHADE * away[solids.part, None] ** 2)

    def drawing(self, figures: Sequence[Solids], scenery: Scenery) -> Drawing:
        view, pen = self.view, self.pen
        fills, outline, trims, seen = trace(together([*scenery.solids, *figures]), view, pen)
        strokes = [
            Strokes(visible_lines(segments, view, seen)[0], colour, FINER * pen)
            for segments, colour in scenery.lines
        ]
        under = self.wet & (view.in_world(outline.ends.mean(axis=1))[:, 2] < -0.01)
        strokes += [*trims, replace(outline.where(under), colour=SUNK), outline.where(~under)]
        points = np.reshape([point for _, point in scenery.notes], (-1, 1, 3))
        ends, shown = visible_lines(points + np.outer((0, 0.001), view.axes[0]), view, seen)
        size = max(LETTERING * min(view.size), SMALLEST_LETTERING)
        labels = [
            Label(scenery.notes[at][0], (x, y), size)
            for at, (x, y, _) in zip(shown, ends[:, 0], strict=True)
            if 0 < x < view.size[0] and 0 < y < view.size[1]
        ]
        backdrop = [flat_fills(each, view) for each in scenery.backdrop]
        return Drawing(view.size, [*backdrop, fills], strokes, labels)

    def ghost(self, figure: Solids, colour: Floats) -> Drawing:
        """Draw only a figure's outline, so that it hides nothing."""
        outline = trace(figure, self.view, self.pen).outline
        return Drawing(self.view.size, strokes=[replace(outline, colour=OVERLAY_SHADE * colour)])

    def overlay(self, marks: Lines | Dots, shift: Floats) -> Drawing:
        whole = marks.segments if isinstance(marks, Lines) else marks.points[:, None].repeat(2, 1)
        segments, left = self.view.ahead(whole + shift)
        colours = np.broadcast_to(marks.colours, (len(segments), 4))[left, :3]
        ends, width = self.view.points(segments[left]), FINER * marks.width
        strokes = [
            Strokes(ends[(colours == colour).all(axis=1)], OVERLAY_SHADE * colour, width)
            for colour in np.unique(colours, axis=0)
        ]
        return Drawing(self.view.size, strokes=strokes)
