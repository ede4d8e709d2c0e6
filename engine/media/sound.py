"""Making sounds from noise and sines, and mixing them, for a loudspeaker or for a film."""

import threading
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft

Samples = NDArray[np.float32]  # (n,) for one channel, or (n, 2) for two

RATE = 44_100  # samples a second
MOST_VOICES = 24
GLIDE = 0.15  # s for a loop to go most of the way to a new loudness


def times(seconds: float) -> Samples:
    """Return the time of each sample in a sound of this length."""
    return (np.arange(round(seconds * RATE)) / RATE).astype(np.float32)


def coloured(samples: Samples, spectrum: Sequence[tuple[float, float]]) -> Samples:
    """Filter samples to a spectrum of (Hz, dB) points, and scale them to a power of 1.

    The filter wraps round, so noise made this way loops with no seam.
    """
    octaves = np.log2(np.maximum(fft.rfftfreq(len(samples), 1 / RATE), 1))
    pitches, levels = np.transpose(spectrum)
    gain = 10 ** (np.interp(octaves, np.log2(pitches), levels, -80, -80) / 20)
    filtered = fft.irfft(fft.rfft(samples) * gain.astype(np.float32), len(samples))
    return filtered / filtered.std()


def noise(
    seconds: float, spectrum: Sequence[tuple[float, float]], chance: np.random.Generator
) -> Samples:
    return coloured(chance.standard_normal(round(seconds * RATE), np.float32), spectrum)


def ring(seconds: float, pitch: float, life: float, rise: float = 0.0) -> Samples:
    """Return a decaying sine whose pitch grows by `rise` times its first value each second."""
    time = times(seconds)
    return np.sin(2 * np.pi * pitch * time * (1 + rise * time / 2)) * np.exp(-time / life)


def scattered(seconds: float, grains: Sequence[Samples], starts: Iterable[float]) -> Samples:
    """Mix short sounds into a track at these start times, wrapping round at the end."""
    length = round(seconds * RATE)
    track = np.zeros(2 * length, np.float32)
    for grain, start in zip(grains, starts, strict=True):
        track[round(start * RATE) :][: len(grain)] += grain
    return track[:length] + track[length:]


@dataclass(eq=False)
class _Voice:
    samples: Samples
    gain: float
    speed: float = 1.0
    loops: bool = False
    loudness: float = 0.0  # of a loop, on its way to `gain`
    at: float = 0.0  # playback position, in samples


class Mixer:
    """Mixes one-shot and looping sounds. One thread may `render` while another calls the rest."""

    def __init__(self) -> None:
        self.muted = False
        self._once: deque[_Voice] = deque(maxlen=MOST_VOICES)
        self._loops: dict[int, _Voice] = {}
        self._lock = threading.Lock()

    def play(self, samples: Samples, gain: float, speed: float = 1.0) -> None:
        with self._lock:
            self._once.append(_Voice(samples, gain, speed, loudness=gain))

    def hold(self, samples: Samples, gain: float, speed: float = 1.0) -> None:
        """Keep this sound looping at this gain, until another call changes it."""
        with self._lock:
            voice = self._loops.setdefault(id(samples), _Voice(samples, gain, loops=True))
            voice.gain, voice.speed = gain, speed

    def stop_sounds(self) -> None:
        """Stop every sound that is not a loop."""
        with self._lock:
            self._once.clear()

    def render(self, count: int) -> Samples:
        """Return the next `count` stereo samples, from -1 to 1."""
        with self._lock:
            for voice in [each for each in self._once if each.at >= len(each.samples)]:
                self._once.remove(voice)
            voices = [*self._once, *self._loops.values()]
        mix, steps = np.zeros((count, 2), np.float32), np.arange(count)
        for voice in voices:
            if max(voice.gain, voice.loudness) > 1e-4:
                fading = np.exp(-(steps + 1) / (GLIDE * RATE))
                gains = voice.gain + (voice.loudness - voice.gain) * fading
                mix += gains[:, None] * _read(voice, voice.at + voice.speed * steps)
                voice.loudness = float(gains[-1])
            voice.at += voice.speed * count
            if voice.loops:
                voice.at %= len(voice.samples)
        return np.tanh(mix) * (not self.muted)  # tanh softens peaks that would clip


def _read(voice: _Voice, places: NDArray[np.float64]) -> Samples:
    samples, whole = voice.samples.reshape(len(voice.samples), -1), places.astype(int)
    before, after = (samples.take(rows, axis=0, mode="wrap") for rows in (whole, whole + 1))
    between = before + (places - whole)[:, None] * (after - before)
    return between if voice.loops else between * (whole < len(samples) - 1)[:, None]
