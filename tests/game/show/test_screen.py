"""The real command, full screen on an X server that the test starts."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

# The show's process imports this script again, so there it runs fast and finds no audio device.
HURRIED = """
if __name__ == "__main__":
    from divesim.game.cli import main
    main()
else:
    import miniaudio
    from divesim.game.show.broadcast import Broadcast

    def unplugged(*_, **__):
        raise miniaudio.MiniaudioError("failed to init device")

    miniaudio.PlaybackDevice = unplugged
    Broadcast.frame = lambda self, _, frame=Broadcast.frame: frame(self, 0.5)
    Broadcast.warm_up = lambda self: None
"""


@pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)
def test_it_outlives_stray_keys_a_kill_a_broken_dive_file_and_no_audio(club, home, tmp_path):
    (script := tmp_path / "hurried.py").write_text(HURRIED)
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "200x150x24", "-noreset"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    env = os.environ | {"DISPLAY": ":" + server.stdout.readline().strip()}
    env["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={tmp_path}/none"  # not the real desktop's
    command = [sys.executable, script, "show", "club", "--quality", "low"]
    show = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True)

    def record_once(condition):
        deadline = time.monotonic() + 120
        while True:
            assert show.poll() is None and time.monotonic() < deadline
            with suppress(FileNotFoundError):
                record = json.loads((home / "settings/shows/club.json").read_bytes())
                if condition(record):
                    return record
            time.sleep(0.02)

    def keys(words):
        subprocess.run(["xdotool", "mousemove", "50", "50", "key", *words.split()], env=env)

    try:
        record_once(lambda record: record["tries"])
        keys("Escape q ctrl+q alt+F4 F11 ctrl+shift+m")
        before = record_once(lambda record: record["scores"] and record["muted"])
        (club / "dives" / "mine.toml").write_text("broken")
        children = psutil.Process(show.pid).children()
        max(children, key=lambda child: child.memory_info().rss).kill()

        after = record_once(lambda record: "Μπλε" in record["scores"])
        assert after["scores"]["Rød"][0] == before["scores"]["Rød"][0] and after["muted"]
        keys("ctrl+shift+q")
        errors = show.communicate(timeout=60)[1]
    finally:
        show.kill()
        server.terminate()
        server.communicate()
    assert show.returncode == 0 and "no audio device" in errors and "Traceback" not in errors
    assert (home / "settings/shows/restarts.log").read_text().count("Restarting") == 1
