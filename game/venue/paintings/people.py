"""Seated people. A few poses are drawn once, as masks, and each person is one in new colours."""

from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Pixels

SEAT_WIDTH, HEIGHT, SEAT_LEVEL = 0.56, 1.4, 0.45  # m
BLOCK, AISLE = 16, 2  # seats' widths from one aisle to the next, and in an aisle
BLOCKS, ROWS = 3, 4  # in the crowd's picture
WIDE, HIGH = 28, 70  # pixels to a person
POSES = 10
SEAT, SHIRT, SKIN, HAIR, TROUSERS = PARTS = range(5)
SHADES = 40  # of each part in a drawing

SHIRTS = "#d4d4d0 #c4c4c0 #a9b4c0 #8b96a3 #3c4a6c #3c4a6c #4a4c54 #a5504a #c0a860 #5580b0 #5c8670"
SKINS = "#e9c0a2 #dcab86 #c8936a #a06a46 #6f4630"
HAIRS = "#221b18 #221b18 #3d2a1f #5e412b #b0905c #a9a6a1"
DARK = "#33261e"
LEGS = "#2b3550 #22242a #46597a #8f8674"


@lru_cache(maxsize=3)
def crowd(seat_colour: str, taken: float) -> Pixels:
    """Paint rows of seats and spectators, in blocks with an aisle between."""
    random, shape = np.random.default_rng(1), (ROWS, BLOCKS * BLOCK)
    poses = np.where(random.random(shape) < taken, random.integers(POSES, size=shape), POSES)
    poses[:, np.arange(shape[1]) % BLOCK < AISLE] = POSES + 1
    return _rows(poses, (seat_colour, SHIRTS, SKINS, HAIRS, LEGS), seats=True)


@cache
def officials(count: int) -> Pixels:
    """Paint the judges in white shirts, hands down: a row from the front above one from behind."""
    poses = np.arange(count)[None] % (POSES // 2)
    views = (("#000000", "#f4f4f0", *head, "#27304a") for head in ((SKINS, HAIRS), (DARK, DARK)))
    return np.vstack([_rows(poses, palettes, seats=False) for palettes in views])


def _rows(poses: Ints, palettes: tuple[str, ...], seats: bool) -> Pixels:
    random = np.random.default_rng(2)
    colours = np.zeros((*poses.shape, len(PARTS) + 1, 4), np.float32)
    for part, codes in enumerate(palettes):
        colours[..., part, :3] = random.choice([rgb(code) for code in codes.split()], poses.shape)
    colours[..., -1, 3] = 1
    people = (_masks(seats)[poses] @ (255 * colours)).astype(np.uint8)
    people = people.reshape(*poses.shape, HIGH, WIDE, 4).swapaxes(1, 2)
    return people.reshape(len(poses) * HIGH, -1, 4)


@cache
def _masks(seats: bool) -> Floats:
    """Return each pixel's parts and alpha, for each pose, then an empty seat and an aisle."""
    random = np.random.default_rng(0)
    sheet = Image.new("L", (2 * WIDE, 2 * HIGH * (POSES + 2)), 255)
    for pose in range(POSES + 1):
        _draw(ImageDraw.Draw(sheet), pose, seats, random)
    # Each shade of each part is one grey, so a table of greys picks out a part.
    part, shade = np.divmod(np.arange(256), SHADES)
    tables = [(part == each) * shade * 255 // (SHADES - 1) for each in PARTS]
    tables.append(255 * (part < len(PARTS)))
    soften = ImageFilter.BoxBlur(0.45)  # as a lens that is focused on the diver does
    parts = [np.asarray(sheet.point(table.tolist()).reduce(2).filter(soften)) for table in tables]
    masks = np.stack(parts, axis=-1, dtype=np.float32)
    masks[..., :-1] /= np.maximum(masks[..., -1:], 1)
    masks[..., SHIRT] += 0.35 * (masks[..., -1] == 0)  # what cut-out edges fade to
    masks[..., -1] /= 255
    return masks.reshape(POSES + 2, HIGH * WIDE, -1)


def _draw(draw: ImageDraw.ImageDraw, pose: int, seat: bool, random: np.random.Generator) -> None:
    """Draw one pose's mask. Lengths are metres: x from the seat's middle, z from the floor."""
    scale = 2 * HIGH / HEIGHT

    def stroke(part: int, shade: float, width: float, *points: tuple[float, float]) -> None:
        grey, radius = part * SHADES + int(shade * (SHADES - 1)), scale * width / 2
        path = [(WIDE + scale * x, scale * (HEIGHT * (pose + 1) - z)) for x, z in points]
        draw.line(path, grey, round(2 * radius))
        for x, y in path:
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), grey)

    if seat:
        stroke(SEAT, 0.95, 0.22, (-0.13, 0.55), (-0.13, 0.76), (0.13, 0.76), (0.13, 0.55))
        stroke(SEAT, 0.7, 0.2, (-0.14, 0.5), (0.14, 0.5))
    if pose == POSES:
        return
    lean, neck = random.uniform(-0.04, 0.04), random.uniform(0.98, 1.12)
    head = (1.6 * lean, neck + 0.13)
    if pose % 3 == 1:
        stroke(HAIR, 0.8, 0.22, head, (head[0], neck + 0.02))
    stroke(SHIRT, 0.72, 0.33, (0, 0.68), (lean, neck - 0.19))
    stroke(SHIRT, 0.88, 0.24, (0.03, 0.76), (lean + 0.03, neck - 0.16))
    stroke(SHIRT, 1.0, 0.12, (lean - 0.14, neck - 0.08), (lean + 0.14, neck - 0.08))
    for side in (-1, 1):
        knee = (side * random.uniform(0.07, 0.13), 0.48)
        stroke(TROUSERS, 0.7, 0.12, knee, (0.09 * side, 0.12))
        stroke(TROUSERS, 1.0, 0.16, (0.08 * side, 0.53), knee)
        stroke(HAIR, 0.6, 0.1, (0.1 * side, 0.06), (0.1 * side, 0.08))
        elbow, hand = (0.21 * side, neck - 0.33), (random.uniform(0.02, 0.12) * side, 0.58)
        if pose >= POSES - 2 and side == (-1) ** pose:  # a wave
            elbow, hand = (0.22 * side, neck + 0.02), (0.2 * side, neck + 0.22)
        elif pose >= POSES // 2:  # applause
            hand = (0.03 * side, neck - 0.2)
        stroke(SHIRT, 0.8 + 0.15 * side, 0.1, (lean + 0.17 * side, neck - 0.1), elbow)
        stroke(SKIN, 0.85, 0.07, elbow, hand)
    stroke(SKIN, 0.7, 0.08, (lean, neck - 0.03), head)
    stroke(HAIR, 1.0, 0.19, (head[0], head[1] + 0.03))
    turn = head[0] + random.uniform(-0.025, 0.025)
    stroke(SKIN, 0.8, 0.14, (turn, head[1]), (turn, head[1] - 0.04))
    stroke(SKIN, 1.0, 0.1, (turn + 0.015, head[1] + 0.005), (turn + 0.015, head[1] - 0.03))
