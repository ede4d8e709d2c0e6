"""Playing a mix on whatever audio device there is, as devices come and go."""

import logging
import threading
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import miniaudio
from miniaudio import Backend

from divesim.engine.media.sound import RATE, Mixer

log = logging.getLogger(__name__)

PERIOD = 30  # ms of sound asked for at a time
CHECK = 3.0  # s between looks at the device


class Speaker:
    """Plays a Mixer from its own thread, so that a slow or dead device never holds up a frame."""

    def __init__(self, mixer: Mixer) -> None:
        self._mixer = mixer
        self._asked = threading.Event()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_playing, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(CHECK)

    def _keep_playing(self) -> None:
        reported = False
        while not self._closing.is_set():
            with suppress(miniaudio.MiniaudioError), _open_device() as device:
                self._mixer.stop_sounds()  # drop sounds queued while there was no device
                next(feed := self._feed())
                device.start(feed)
                # miniaudio does not always say that a device has gone. It just stops asking.
                while not self._closing.wait(CHECK) and self._asked.is_set():
                    self._asked.clear()
                    reported = False
            if not (reported or self._closing.is_set()):
                log.warning("There is no audio device, so there is no sound until one appears.")
                reported = True
            self._closing.wait(CHECK)

    def _feed(self) -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            self._asked.set()
            count = yield self._mixer.render(count).tobytes()


def _open_device() -> miniaudio.PlaybackDevice:
    unwanted = {Backend.NULL, Backend.CUSTOM, Backend.JACK}
    if not Path("/dev/snd").exists():
        unwanted.add(Backend.ALSA)  # with no card, it prints forty lines at each try
    backends = sorted(miniaudio.get_enabled_backends() - unwanted, key=lambda each: each.value)
    single = miniaudio.SampleFormat.FLOAT32
    return miniaudio.PlaybackDevice(single, 2, RATE, PERIOD, backends=backends, app_name="DiveSim")
