import os
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

from divesim.game.formats.recordings import write_recording


@pytest.fixture
def still(divesim, tmp_path):
    def draw(*arguments):
        run = divesim("render", *arguments, "-o", tmp_path / "a.PNG", "--size", "161x91")
        assert run.status == 0, run.err
        with Image.open(tmp_path / "a.PNG") as image:
            assert (image.format, image.size) == ("PNG", (161, 91))
            return np.asarray(image).astype(int)

    return draw


@pytest.fixture
def recorded(parade, tmp_path_factory):
    write_recording(path := tmp_path_factory.mktemp("in") / "parade.motion", parade)
    return path


def test_a_still_shows_the_diver_in_flight_the_right_way_up(still):
    red, green, blue = np.moveaxis(still("403B"), 2, 0)
    skin = (red > green + 15) & (green > blue + 10) & (red > 130)
    assert skin[25:65, 60:100].sum() > 40
    assert np.median((blue - red)[:10, 100:]) > 30, "the sky is at the top"


def test_a_still_after_the_entry_shows_white_water(still, performed):
    middle = still("403B", "--at", performed("403B").first("entry").time + 0.8)[40:, 55:110]
    assert (middle.min(axis=2) > 190).sum() > 15
    assert np.median(middle[..., 2] - middle[..., 0]) > 80


def test_overlays_and_a_ghost_reach_the_picture(still):
    common = ("403B", "--at", 1.6, "--quality", "low", "--camera", "Judge")
    bare = still(*common)
    for extra in (["--overlay", "paths,net"], ["--ghost", "101B"]):
        assert (np.abs(still(*common, *extra) - bare).max(axis=2) > 20).sum() > 15


def test_the_named_performer_is_followed(still, recorded):
    _, green, blue = np.moveaxis(still(recorded, "--performer", "bo")[:, 70:90], 2, 0)
    assert (blue > 2 * green + 20).sum() > 20


def test_a_film_lasts_as_long_as_the_motion_at_its_speed(divesim, recorded, parade, tmp_path):
    options = ("--size", "49x27", "--speed", 4, "--quality", "low")
    assert divesim("render", recorded, "-o", tmp_path / "a.mp4", *options).status == 0
    with av.open(tmp_path / "a.mp4") as video:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]
        assert video.duration / av.time_base == pytest.approx(np.ptp(parade.time) / 4, abs=0.03)
    assert frames[0].shape == (28, 50, 3)
    assert np.abs(frames[0] - frames[-1]).max() > 60
    assert [path.name for path in tmp_path.iterdir()] == ["a.mp4"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.avi", "", ".png, .svg, .mp4, .gif"),
        ("a.png", "--size 0x64", "16 to 4096"),
        ("a.png", "--size 64x5000", "16 to 4096"),
        ("a.png", "--at -1", "0 to 60"),
        ("a.png", "--at nan", "0 to 60"),
        ("a.gif", "--at 1", "whole motion"),
        ("a.gif", "--speed 0", "0.01 to 10"),
        ("a.png", "--camera drone", "follow, wide, judge"),
        ("a.png", "--overlay paths,wings", "'wings': choose from paths"),
    ],
)
def test_bad_requests_are_refused_before_any_work(divesim, tmp_path, name, options, message):
    run = divesim("render", "no-such-dive", "-o", tmp_path / name, *options.split())
    assert run.status == 2 and message in run.err
    assert not list(tmp_path.iterdir())


def test_a_moment_outside_a_recording_and_too_long_a_film_are_refused(divesim, recorded, tmp_path):
    run = divesim("render", recorded, "-o", tmp_path / "a.png", "--at", 3)
    assert run.status == 2 and "from 10 to 13" in run.err
    run = divesim("render", recorded, "-o", tmp_path / "a.gif", "--speed", 0.01)
    assert run.status == 2 and "120 s" in run.err


@pytest.mark.skipif(sys.platform != "linux", reason="hides the driver from Linux's EGL loader")
def test_a_missing_driver_gives_one_message_and_no_file(tmp_path):
    hidden = {**os.environ, "__EGL_VENDOR_LIBRARY_DIRS": str(tmp_path)}
    command = [
        sys.executable,
        "-m",
        "divesim",
        "render",
        "403B",
        "--at",
        "0",
        "-o",
        tmp_path / "a.png",
    ]
    run = subprocess.run(command, env=hidden, capture_output=True, text=True)
    assert run.returncode == 1
    assert "apt-get install libegl1" in run.stderr
    assert "Traceback" not in run.stderr
    assert not list(tmp_path.iterdir())
