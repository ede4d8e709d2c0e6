"""Lettering and graphics: the pool's floor, numbers, hoardings, the screen, the mural and flags."""

from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from divesim.engine.math.colours import rgb
from divesim.engine.media.fonts import roboto
from divesim.engine.scene import Pixels
from divesim.game.apparatus.pool import Pool
from divesim.game.venue.paintings.canvas import blank, blend, ink, pixels

PAPER = 0.9 * rgb("#f0f0ec")
HOARDING_ASPECT, MURAL_ASPECT = 14, 4
FLAGS = 12  # kinds, side by side in their picture
LANE = 2.5  # m between the stripes on the floor
FLAG_COLOURS = ("#c8282c", "#1d3f94", "#1f8a4c", "#62b0e0", "#20222a", "#e8731c")
FLAG_GROUNDS = ("#f4f4f0", "#f4f4f0", "#f2c62c")


def floor(pool: Pool) -> Pixels:
    """Paint the pool's floor, with lanes along it that each end in a bar."""
    x = np.arange(0.5, 16 * pool.length) / 16 - pool.length / 2
    y = np.arange(0.5, 16 * pool.width)[:, None] / 16 - pool.width / 2
    from_stripe = np.abs(y % LANE - LANE / 2)
    from_end = pool.length / 2 - np.abs(x)
    stripe = (from_stripe < 0.125) & (from_end > 1.5)
    bar = (from_stripe < 0.5) & (np.abs(from_end - 1.625) < 0.125)
    marked = (stripe | bar) & (np.abs(y) < pool.width / 2 - 1)
    inks = pixels([rgb(pool.colours.tiles), rgb(pool.colours.markings)])[:, :3]
    return inks.take(marked.astype(int), axis=0)


@lru_cache(maxsize=3)
def numbers(texts: tuple[str, ...], colour: str) -> Pixels:
    """Paint each text in its own square, side by side."""
    side = 192
    image, draw = blank((side * len(texts), side), rgb(colour), alpha=0)
    for index, text in enumerate(texts):
        _letter(draw, text, ((index + 0.5) * side, side / 2), 0.6 * side, side, colour)
    return np.asarray(image)


@lru_cache(maxsize=3)
def hoarding(title: str, colour: str) -> Pixels:
    """Paint a panel with the title, and a pale one with the emblem."""
    side = 96
    image, draw = blank((HOARDING_ASPECT * side, side), rgb(colour))
    _letter(draw, title, (4.5 * side, side / 2), 0.52 * side, 8 * side, "white")
    draw.rectangle((9 * side, 0, HOARDING_ASPECT * side, side), ink(PAPER))
    _emblem(draw, (10 * side, side / 2), 0.8 * side, colour)
    _letter(draw, "DIVING", (12 * side, side / 2), 0.52 * side, 3 * side, colour)
    return np.asarray(image)


def screen(title: str, event: str, colour: str) -> Pixels:
    image = Image.fromarray(pixels(mural(colour)[:, :256, :3] / 400)).resize((512, 288))
    draw = ImageDraw.Draw(image)
    _emblem(draw, (256, 56), 70, "white")
    _letter(draw, title, (256, 135), 50, 470, "white")
    draw.rectangle((0, 192, 512, 256), ink(PAPER))
    _letter(draw, event, (256, 224), 40, 470, colour)
    return np.asarray(image)


@lru_cache(maxsize=3)
def mural(colour: str) -> Pixels:
    """Paint ribbons of waves, each paler than the one above."""
    high, accent = 192, rgb(colour)
    turn = np.linspace(0, 2 * np.pi, MURAL_ASPECT * high, endpoint=False)
    depth = np.arange(high)[:, None]
    deep = blend(0.55 * accent, accent, np.linspace(0, 1, 32))
    pale = blend(accent, 0.3 * accent + 0.7 * rgb("#a8e8ff"), np.linspace(0, 1, 96))
    tone = np.zeros((high, len(turn)), np.float32) + np.float32(20 / high) * depth
    for wave, level in enumerate((0.3, 0.48, 0.64, 0.8)):
        crest = level + 0.11 * np.sin(turn + 1.1 * wave) + 0.05 * np.sin(2 * turn - 2.3 * wave)
        below = depth.astype(np.float32) - (high * crest).astype(np.float32)
        tone += np.clip(below, 0, 1) * np.maximum(28 - 0.35 * below, 16)
    return pixels(np.r_[deep, pale]).take(np.minimum(tone, 127).astype(int), axis=0)


@cache
def flags() -> Pixels:
    """Paint invented flags of stripes, discs and arrows, with folds."""
    y, x = np.meshgrid(np.linspace(-1, 1, 32), np.linspace(-1.5, 1.5, 48), indexing="ij")
    designs = [
        np.digitize(y + 0.2 * np.sin(4 * x), (-0.1, 0.4)),
        np.where(np.abs(y + x / 1.5) < 0.35, 1, 2 * (y + x / 1.5 > 0)),
        np.where(np.hypot(x + 0.5, y) < 0.5, 1, 2 * (x > 0.7)),
        np.digitize(x + np.abs(y), (-0.3, 0.3)),
    ]
    cloths = []
    for kind in range(FLAGS):
        codes = FLAG_COLOURS[kind % 6], FLAG_GROUNDS[kind % 3], FLAG_COLOURS[(kind * 5 + 1) % 6]
        folds = 0.88 + 0.12 * np.sin(5.5 * x + 1.5 * y + kind)
        cloths.append(np.array([rgb(code) for code in codes])[designs[kind % 4]] * folds[..., None])
    return pixels(np.hstack(cloths))


def _letter(
    draw: ImageDraw.ImageDraw,
    text: str,
    middle: tuple[float, float],
    size: float,
    room: float,
    colour: str,
) -> None:
    """Draw bold text, shrunk if it would be wider than `room`."""
    font = ImageFont.truetype(roboto("Bold"), size)
    font = font.font_variant(size=size * room / max(font.getlength(text), room))
    draw.text(middle, text, colour, font, "mm")


def _emblem(
    draw: ImageDraw.ImageDraw, middle: tuple[float, float], size: float, colour: str
) -> None:
    """Draw the emblem, which is three waves."""
    x = np.linspace(-0.5, 0.5, 24)
    for y in (-0.2, 0, 0.2):
        wave = middle + size * np.column_stack([x, y + 0.05 * np.sin(4 * np.pi * x)])
        draw.line(wave.ravel().tolist(), colour, round(size / 11), joint="curve")
