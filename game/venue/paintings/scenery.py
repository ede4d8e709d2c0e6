"""Trees, and panoramas of hills and of a bay."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from divesim.engine.math.arrays import Floats
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Pixels
from divesim.game.venue.paintings.canvas import blank, blend, ink, pixels

KINDS = 3  # of tree, side by side in their picture
PANORAMA, SKYLINE, SEA = 2048, 128, 96  # pixels: wide, and high above and below the shore
LEAF = np.mgrid[:2, :3].reshape(2, -1)  # its pixels
SHADE, SUNLIT = rgb("#182e22"), rgb("#8aa850")

# By day, then at dusk.
FAR_HILLS, NEAR_HILLS = ("#8ea9c4", "#5c3f66"), ("#52735a", "#211c36")
WALLS, WINDOWS = ("#b9c2cc", "#25223f"), ("#71879e", "#ffd890")
FAR_SEA, NEAR_SEA = ("#5f9cc8", "#8a5570"), ("#14588c", "#141c42")


@cache
def trees() -> Pixels:
    """Paint trees with crowns of leafy clumps, each lit from above and dark within."""
    side, random = 256, np.random.default_rng(2)
    picture = np.tile(pixels(blend(SHADE, SUNLIT, 0.3), alpha=0), (side, KINDS * side, 1))
    for middle in np.arange(KINDS) + 0.5:
        picture[side // 2 :, round(side * middle) - 4 : round(side * middle) + 4] = (
            58,
            49,
            41,
            255,
        )
        clumps = _in_ball(random, (56, 1)) * (0.38, 0.36, 0.36)
        within = _in_ball(random, (56, 130))
        leaves = (clumps + 0.09 * within).reshape(-1, 3)
        light = 0.42 + leaves @ (0.3, -0.6, 0.2) + (within @ (0.1, -0.27, 0.08)).ravel()
        inks = pixels(blend(SHADE, SUNLIT, light + random.normal(0, 0.05, len(light))))
        back_first = np.argsort(leaves[:, 2])
        x, y = (side * (leaves[back_first, :2] + (middle, 0.5))).astype(int).T[..., None]
        picture[y + LEAF[0], x + LEAF[1]] = inks[back_first, None]
    return picture


def _in_ball(random: np.random.Generator, shape: tuple[int, int]) -> Floats:
    points = random.normal(size=(*shape, 3))
    radii = np.cbrt(random.random((*shape, 1)))
    return radii * points / np.linalg.norm(points, axis=-1, keepdims=True)


@cache
def palms() -> Pixels:
    """Paint palms with leaning trunks, and fronds that arch and droop."""
    side, random = 384, np.random.default_rng(3)
    image, draw = blank((KINDS * side, side), SHADE, alpha=0)
    along = np.linspace(0, 1, 22)[:, None]
    for kind, lean in enumerate((-0.1, 0.03, 0.12)):
        trunk = side * ((kind + 0.5, 1) + along * (0, -0.74) + along**2 * (lean, 0))
        draw.line(trunk.ravel().tolist(), "#77624c", 9)
        for turn in np.linspace(-0.5, np.pi + 0.5, 16) + random.normal(0, 0.05, 16):
            reach = random.uniform(0.22, 0.3) * np.array([np.cos(turn), -np.sin(turn)])
            rib = trunk[-1] + side * (along * reach + along**2 * (0.05 * np.sign(reach[0]), 0.13))
            hang = side * np.sin(3 * along) ** 0.6 * (0.05 * reach[0], 0.04)
            fringe = np.stack([rib, rib + hang, rib], axis=1)
            draw.line(fringe.ravel().tolist(), ink(blend(SHADE, SUNLIT, random.random())), 2)
    return np.asarray(image)


@cache
def hills(dusk: bool) -> Pixels:
    return np.asarray(_ranges(dusk, (0.62, 0.46, 0.3, 0.16)))


@cache
def bay(dusk: bool) -> Pixels:
    """Paint a city under hills, above the sea that mirrors it."""
    random, land = np.random.default_rng(6), _ranges(dusk, (0.5, 0.28))
    draw, wall = ImageDraw.Draw(land), rgb(WALLS[dusk])
    lights = np.zeros(PANORAMA)
    for x in random.normal(0.5, 0.2, 170) % 1:
        downtown = np.exp(-(((x - 0.5) / 0.13) ** 2))
        left, wide = int(x * (PANORAMA - 24)), int(random.integers(9, 22))
        top = SKYLINE - int(6 + (12 + 95 * downtown) * random.random() ** 2)
        draw.rectangle((left, top, left + wide, SKYLINE), ink(wall * random.uniform(0.7, 1.1)))
        panes = np.mgrid[left + 2 : left + wide - 1 : 2, top + 2 : SKYLINE - 1 : 3].reshape(2, -1).T
        lit = panes[random.random(len(panes)) < 0.4]
        draw.point(lit.ravel().tolist(), ink(rgb(WINDOWS[dusk]) * random.uniform(0.7, 1)))
        lights[left : left + wide // 2] += len(lit) / 150
    near = np.linspace(0, 1, SEA, dtype=np.float32)[:, None]
    ripples = Image.fromarray(random.integers(256, size=(SEA, PANORAMA // 12), dtype=np.uint8))
    swell = np.asarray(ripples.resize((PANORAMA, SEA)), np.float32) / 255
    tones = blend(rgb(FAR_SEA[dusk]), rgb(NEAR_SEA[dusk]), np.linspace(0, 1, 32))
    tones = blend(tones[:, None], rgb(WINDOWS[dusk]), np.linspace(0, 0.7, 16))
    tone = np.clip(32 * (1.3 * near + 0.16 * swell - 0.05), 0, 31).astype(int)
    gleam = np.clip(16 * lights * swell * (1 - near) ** 9, 0, 15).astype(int)
    return np.vstack([np.asarray(land), pixels(tones)[tone, gleam]])


def _ranges(dusk: bool, heights: tuple[float, ...]) -> Image.Image:
    """Paint ridges from far to near, at these shares of the picture's height."""
    random, far, near = np.random.default_rng(7), rgb(FAR_HILLS[dusk]), rgb(NEAR_HILLS[dusk])
    image, draw = blank((PANORAMA, SKYLINE), far, alpha=0)
    x, waves = np.linspace(0, PANORAMA, 400), np.arange(1, 50)
    for nearness, height in zip(np.linspace(0, 1, len(heights)), heights, strict=True):
        phases = np.outer(2 * np.pi * x / PANORAMA, waves) + random.uniform(0, 7, len(waves))
        y = SKYLINE * (1 - height * (1 + 0.36 * np.sin(phases) @ waves**-1.25))
        ridge = [0, SKYLINE, *np.column_stack([x, y]).ravel(), PANORAMA, SKYLINE]
        draw.polygon(ridge, ink(blend(far, near, nearness)))
    return image
