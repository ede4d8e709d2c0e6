import os
import signal

import av
import numpy as np
import pytest

from divesim.game.show.broadcast import Broadcast

FILM = ("show", "club", "--rounds", 1, "--size", "97x161", "--rate", 2, "--quality", "low", "-o")


def test_a_film_has_the_picture_and_the_sound_of_each_dive(divesim, club, home, tmp_path):
    path = tmp_path / "film.mp4"
    assert divesim(*FILM, path).status == 0
    with av.open(path) as film:
        picture, sound = film.streams
        assert (picture.codec.name, picture.pix_fmt, sound.codec.name) == ("h264", "yuv420p", "aac")
        lengths = [float(each.duration * each.time_base) for each in film.streams]
        samples = np.hstack([frame.to_ndarray() for frame in film.decode(sound)])
    assert lengths[0] == pytest.approx(lengths[1], abs=0.05) and lengths[0] > 20
    loudness = samples[0, : 20 * 44100].reshape(2, 10, -1).std(axis=2)  # each second of each dive
    assert (loudness.max(axis=1) > 3 * loudness.min(axis=1)).all() and loudness.min() > 0
    assert not (home / "settings").exists()


@pytest.mark.skipif(os.name != "posix", reason="fills the disk with a limit on a file's size")
@pytest.mark.parametrize("mishap", ["full disk", "ctrl-c"])
def test_a_film_that_is_cut_short_leaves_the_old_one(divesim, club, tmp_path, monkeypatch, mishap):
    import resource

    (path := tmp_path / "film.mp4").write_text("the old film")
    frame, limits = Broadcast.frame, resource.getrlimit(resource.RLIMIT_FSIZE)

    def unlucky(broadcast, seconds):
        if broadcast.presenter.now > 2 and mishap == "ctrl-c":
            signal.raise_signal(signal.SIGINT)
        elif broadcast.presenter.now > 2:
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
            broadcast.over = True
        else:
            frame(broadcast, seconds)

    monkeypatch.setattr(Broadcast, "frame", unlucky)
    try:
        run = divesim(*FILM, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert run.status == (130 if mishap == "ctrl-c" else 1)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "the old film"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing", "no show named"),
        ("-o film.gif", "must end in .mp4"),
        ("-o film.mp4 --size 9x9", "each side"),
        ("--rounds 0", "--rounds"),
    ],
)
def test_bad_input(divesim, arguments, message):
    run = divesim("show", *arguments.split())
    assert run.status == 2 and message in run.err
