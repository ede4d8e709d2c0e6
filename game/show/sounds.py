"""The board, the water and the crowd. All are synthesised, and tuned by eye from their spectra.

How loud each is comes from the simulation: the board's speed, the water's force on the diver,
the numbers of drops and bubbles, and the marks.
"""

from dataclasses import dataclass
from functools import cache

import esper
import numpy as np

from divesim.engine.ecs.bodies import Figure, Hull
from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.media.sound import Mixer, Samples, coloured, noise, ring, scattered, times
from divesim.engine.water.bubbles import Bubbles
from divesim.engine.water.particles import Particles
from divesim.game.apparatus.springboard import Springboard

LOOP = 4.0  # s
PRESSED = 0.35  # m, the deflection at which a board is heard to take the diver's weight
IMPACT = 0.7  # m from the first touch of the water, over which its force is taken
CLEAN, FLAT = 6.0, 40.0  # that force at its peak, in body weights
MANY_DROPS, MANY_BUBBLES = 30_000, 10_000


@dataclass(frozen=True)
class Bank:
    thump: Samples
    clatter: Samples
    rip: Samples
    slap: Samples
    rain: Samples
    bubbles: Samples
    murmur: Samples
    applause: Samples
    cheer: Samples
    groan: Samples


@cache
def bank() -> Bank:
    chance = np.random.default_rng(0)

    def burst(seconds: float, life: float, *spectrum: tuple[float, float]) -> Samples:
        time = times(seconds)
        return noise(seconds, spectrum, chance) * np.exp(-time / life) * (1 - np.exp(-time / 0.002))

    def many(count: int, grains: list[Samples], *spectrum: tuple[float, float]) -> Samples:
        """Make a stereo loop of scattered grains, with different ones in each channel."""
        tracks = []
        for _ in range(2):
            laid = [grains[at % len(grains)] * chance.random() ** 2 for at in range(count)]
            tracks.append(coloured(scattered(LOOP, laid, chance.uniform(0, LOOP, count)), spectrum))
        return np.column_stack(tracks)

    def drips(lowest: float, highest: float) -> list[Samples]:
        """Make bubble sounds. Each rings at Minnaert's frequency, rising near the surface."""
        pitches = np.geomspace(lowest, highest, 40).tolist()
        return [ring(60 / pitch, pitch, 12 / pitch, pitch / 90) for pitch in pitches]

    def voices(seconds: float, tune: list[float], *vowel: tuple[float, float]) -> Samples:
        """Make many voices that follow one tune, given as multiples of each one's pitch."""
        time, channels = times(seconds), []
        melody = np.interp(time, np.linspace(0, seconds, len(tune)), tune).astype(np.float32)
        for _ in range(2):
            chorus = 2 * chance.standard_normal(len(time), np.float32)
            for pitch, rate in zip(
                chance.uniform(110, 330, 14), chance.uniform(2, 6, 14), strict=True
            ):
                phase = np.cumsum(melody * (1 + 0.03 * np.sin(float(rate) * time))) * time[1]
                chorus += (2 * (float(pitch) * phase % 1) - 1) * np.sin(float(rate) * time / 2 + 1)
            channels.append(coloured(chorus, vowel))
        return np.column_stack(channels)

    def swell(seconds: float, *levels: float) -> Samples:
        time = times(seconds)
        return np.interp(time, np.linspace(0, seconds, len(levels)), levels).astype(np.float32)[
            :, None
        ]

    claps = [
        burst(0.05, 0.008, (200, -30), (pitch, 0), (9000, -25)) for pitch in range(700, 2600, 60)
    ]
    syllables = [
        noise(0.2, [(120, -12), (low, 0), (1.6 * low, -16), (3 * low, -9), (4500, -40)], chance)
        * np.sin(np.pi / 0.2 * times(0.2)) ** 2
        for low in range(300, 760, 20)
    ]
    whole = (30, 0), (16_000, 0)
    plank = sum(
        ring(0.4, pitch, life) for pitch, life in ((96, 0.1), (187, 0.07), (415, 0.05), (930, 0.03))
    )
    return Bank(
        thump=0.5 * ring(0.5, 62, 0.12, -0.5)
        + 0.25 * burst(0.5, 0.06, (40, 0), (180, 0), (900, -30)),
        clatter=0.17 * plank + 0.22 * burst(0.4, 0.02, (150, -10), (1400, 0), (7000, -20)),
        rip=0.2 * burst(1, 0.16, (80, -4), (700, -6), (2600, 0), (12_000, -18))
        + 0.35 * ring(1, 85, 0.12, 1.5),
        slap=0.6 * burst(1.2, 0.025, (100, -4), (1300, 0), (12_000, -14))
        + 0.4 * burst(1.2, 0.25, (45, 0), (160, 0), (1500, -14), (9000, -28)),
        rain=0.13 * many(3000, [*drips(900, 6000), *claps], (200, -10), (5000, 0), (14_000, -8)),
        bubbles=0.16 * many(420, drips(300, 1600), *whole),
        murmur=0.035 * many(420, syllables, *whole),
        applause=0.2
        * many(1900, claps, *whole)
        * swell(LOOP, 0, 1, 1, 0.9, 0.7, 0.45, 0.2, 0.08, 0),
        cheer=0.13
        * voices(
            3, [0.9, 1.35, 1.4, 1.3, 1.1], (150, -22), (750, 0), (1300, 0), (2700, -8), (7000, -32)
        )
        * swell(3, 0, 1, 0.9, 0.7, 0.4, 0.15, 0),
        groan=0.16
        * voices(
            2, [1.2, 1.15, 0.9, 0.7], (100, -12), (380, 0), (800, -4), (1600, -26), (5000, -45)
        )
        * swell(2, 0, 1, 0.9, 0.6, 0.25, 0),
    )


class Microphones(esper.Processor):
    """Plays the sounds of one world's boards and entries. A `pitch` below 1 is for slow motion."""

    def __init__(self, mixer: Mixer, pitch: float) -> None:
        self._mixer, self._pitch = mixer, pitch
        self._deflections: dict[int, float] = {}
        self._impacts: dict[int, tuple[float, float]] = {}  # m to go, and the peak force so far

    def process(self, step: float) -> None:
        for entity, board in esper.get_component(Springboard):
            now = float(board.deflection[0])
            before, self._deflections[entity] = self._deflections.get(entity, now), now
            speed = (now - before) / step  # m/s, downward
            if before < PRESSED <= now:
                self._play(bank().thump, speed / 4)
            if before < 0 <= now:  # thrown clear of the fulcrum, it falls back on it
                self._play(bank().clatter, speed / 6)
        for entity, (figure, hull) in esper.get_components(Figure, Hull):
            left, peak = self._impacts.get(entity, (IMPACT, 0.0))
            if left > 0 and hull.load.any():
                drop = float(figure.previous_position[0, 2] - figure.position[0, 2])
                peak = max(peak, float(hull.load[:, 2].sum() / (hull.mass.sum() * GRAVITY)))
                if entity not in self._impacts:
                    self._play(bank().rip, drop / step / 14)
                if drop >= left:
                    self._play(bank().slap, (peak - CLEAN) / (FLAT - CLEAN))
                self._impacts[entity] = left - drop, peak

    def _play(self, sound: Samples, gain: float) -> None:
        if gain > 0.03:
            self._mixer.play(sound, min(gain, 1.2), self._pitch)


def hear_water(mixer: Mixer, pitch: float, immersed: bool) -> None:
    """Set the loudness of spray and bubbles from the current world.

    Call it once a frame. Loudness goes as the square root of the number of sources.
    """
    [(_, (drops, bubbles))] = esper.get_components(Particles, Bubbles)
    falling = np.count_nonzero(drops.velocity[: drops.count, 2] < 0)
    mixer.hold(bank().rain, (falling / MANY_DROPS) ** 0.5 * (0.2 if immersed else 1.6), pitch)
    mixer.hold(
        bank().bubbles, (bubbles.count / MANY_BUBBLES) ** 0.5 * (1 if immersed else 0.2), pitch
    )


def react(mixer: Mixer, mark: float, crowd: float) -> None:
    """Play the crowd's reaction to a dive of about this mark, from 0 to 10."""
    sounds = bank()
    for sound, marks in ((sounds.applause, (1, 9)), (sounds.cheer, (7, 9)), (sounds.groan, (5, 1))):
        share = (mark - marks[0]) / (marks[1] - marks[0])
        if share > 0:
            mixer.play(sound, min(share, 1) * crowd)
