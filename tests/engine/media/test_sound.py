import time

import miniaudio
import numpy as np
import pytest

from divesim.engine.media import speaker
from divesim.engine.media.sound import RATE, Mixer, noise, ring


def pitch(samples):
    return np.abs(np.fft.rfft(samples[:, 0])).argmax() * RATE / len(samples)


def test_a_sound_plays_once_at_its_gain_and_speed_in_blocks_of_any_size():
    tracks = []
    for blocks in ([2 * RATE], [1, 999, 2 * RATE - 1000]):
        (mixer := Mixer()).play(ring(0.5, 440, 10), 0.1, speed=0.5)
        tracks.append(np.vstack([mixer.render(count) for count in blocks]))
    assert np.allclose(*tracks, atol=1e-6) and pitch(tracks[0]) == pytest.approx(220, abs=1)
    assert tracks[0].max() == pytest.approx(0.1, rel=0.02) and not tracks[0][RATE:].any()


def test_a_loop_fades_in_keeps_going_never_clips_and_can_be_muted():
    hiss = noise(0.2, [(500, -20), (1000, 0), (2000, -20)], np.random.default_rng(0))
    (mixer := Mixer()).hold(hiss, 3)
    track = mixer.render(RATE)
    assert np.abs(track[:10]).max() < 0.02 and track[-999:].std() > 0.5 and np.abs(track).max() <= 1
    assert 700 < pitch(track) < 1400
    mixer.muted = True
    assert not mixer.render(100).any()


def test_sound_comes_back_with_a_device_that_was_taken_away(monkeypatch, caplog):
    """The device is miniaudio's own null one, which asks for sound as a real one does."""
    devices, plugged, asked, mixer = [], [True], [], Mixer()

    def open_device():
        if not plugged:
            raise miniaudio.MiniaudioError("failed to init device")
        settings = miniaudio.SampleFormat.FLOAT32, 2, RATE, 5
        devices.append(miniaudio.PlaybackDevice(*settings, backends=[miniaudio.Backend.NULL]))
        return devices[-1]

    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    monkeypatch.setattr(speaker, "_open_device", open_device)
    monkeypatch.setattr(speaker, "CHECK", 0.2)
    monkeypatch.setattr(
        mixer, "render", lambda count: asked.append(count) or np.zeros(2 * count, "f")
    )
    playing = speaker.Speaker(mixer)
    wait(lambda: asked)
    plugged.clear()
    devices[-1].callback_generator = None  # as miniaudio does when a device goes
    wait(lambda: "no audio device" in caplog.text)
    asked.clear()
    plugged.append(True)
    wait(lambda: asked)
    playing.close()
    assert len(devices) > 1 and not devices[-1].running
