"""The mesh of a fluid's surface: square blocks, which are finely divided where it is disturbed.

A calm block among those is a fan about its middle, with more blades on each side that meets a fine
block, so that the mesh has no cracks. The rest is a few large triangles, since software OpenGL
shades the pixels along an edge twice. A vertex is only a number; the shader works out its place.
"""

import numpy as np

from divesim.engine.math.arrays import Bools, Floats, Ints
from divesim.engine.render.quality import Settings

BLOCK = 1.15  # m a side, unless that would make more than MOST_BLOCKS along the basin
MOST_BLOCKS = 24
DISTURBED = 0.06  # m between a block's highest and lowest water


class WaterMesh:
    def __init__(self, size: Floats, settings: Settings) -> None:
        """Lay out the blocks for a basin whose length and width are `size`."""
        blocks = np.ceil(size / max(BLOCK, size.max() / MOST_BLOCKS)).astype(int)
        side = 2 * max(
            round((size / blocks).max() / settings.water_cell / 2), 1
        )  # cells along a block
        self.cells = blocks * side
        self._most_fine = max(round(settings.fine_water / (size / blocks).prod()), 4)
        row = self.cells[1] + 1
        i, j = np.indices(blocks + 1)
        self._nodes = side * (i * row + j)  # the vertices at the blocks' corners

        steps = np.arange(side + 1)
        cells = steps[:-1, None, None] * row + steps[:-1, None]
        self._fine = (cells + np.array([0, row, row + 1, 0, row + 1, 1])).ravel()
        middle = np.full(side, side // 2 * (row + 1))
        back = steps[::-1]
        rims = (steps * row, side * row + steps, back * row + side, back)  # anticlockwise from -y
        self._fans = [
            (np.array([rim[0], rim[-1], middle[0]]), np.c_[rim[:-1], rim[1:], middle].ravel())
            for rim in rims
        ]
        self._last: tuple[Bools, Ints] | None = None

    def triangles(self, height: Floats) -> Ints:
        """Return the triangles as flat indices. Vertex i, j is i × (cells along y + 1) + j."""
        fine = self._disturbed(height)
        if self._last is None or (fine != self._last[0]).any():
            self._last = fine, self._divided(fine)
        return self._last[1]

    def _divided(self, fine: Bools) -> Ints:
        about = np.pad(fine, 1)
        neighbours = (about[1:-1, :-2], about[2:, 1:-1], about[1:-1, 2:], about[:-2, 1:-1])
        near = np.argwhere(np.any([fine, *neighbours], axis=0))
        low, high = (near.min(axis=0), near.max(axis=0) + 1) if len(near) else ((1, 1), (1, 1))
        calm = np.zeros_like(fine)
        calm[low[0] : high[0], low[1] : high[1]] = True
        calm &= ~fine
        parts = [(fine, self._fine)]
        for meets, (plain, stitched) in zip(neighbours, self._fans, strict=True):
            parts += [(calm & ~meets, plain), (calm & meets, stitched)]
        corners = [(self._nodes[:-1, :-1][where, None] + fan).ravel() for where, fan in parts]
        corners += self._surround(self._nodes[low[0] : high[0] + 1, low[1] : high[1] + 1])
        return np.concatenate(corners).astype(np.uint32)

    def _surround(self, patch: Ints) -> list[Ints]:
        """Return triangle fans from the basin's corners to the sides of a patch of blocks."""
        corners = []
        for turns in range(4):
            inner, outer = (np.rot90(nodes, turns)[:, 0] for nodes in (patch, self._nodes))
            if inner[0] not in outer:  # otherwise the patch reaches this wall
                rim = np.append(outer[-1], inner[::-1])
                corners.append(np.c_[np.full(len(inner), outer[0]), rim[:-1], rim[1:]].ravel())
        return corners

    def _disturbed(self, height: Floats) -> Bools:
        along, across = (
            np.arange(nodes - 1) * columns // (nodes - 1)
            for nodes, columns in zip(self._nodes.shape, height.shape, strict=True)
        )
        highest, lowest = (
            extreme.reduceat(extreme.reduceat(height, across, axis=1), along)
            for extreme in (np.maximum, np.minimum)
        )
        span = highest - lowest
        return span > max(DISTURBED, np.sort(span, axis=None)[-self._most_fine - 1 :][0])
