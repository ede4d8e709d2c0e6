"""A show that is cheap to run: small, coarse water, no crowd and short cards."""

import contextlib

import pytest

from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.game.dives.library import Library
from divesim.game.show.broadcast import Broadcast
from divesim.game.show.programme import prepare
from divesim.game.show.record import Record

FILES = {
    "pools/tub.toml": "length = 10\nwidth = 10\ncolumn_size = 0.25\nvenue.rows = 0\n",
    "dives/mine.toml": 'extends = "403C-10m"\n',
    "shows/club.toml": """\
title = "Club Night"
pool = "tub"
replay_speed = 1
seconds = { opening = 0.5, title = 0.5, marks = 0.5, standings = 0.5 }
visitors.dives = ["305C-10m"]

[[competitor]]
name = "Rød"
suit = "#ff0000"
dives = ["403C", "403C"]

[[competitor]]
name = "Μπλε"
dives = ["mine"]

[[round]]
name = "Alone"
from = "10m"

[[round]]
name = "Together"
from = "10m"
synchronised = true
""",
}


def write(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture
def club(home):
    """The user's content folder, with the show `club` in it."""
    return write(home / "content")


@pytest.fixture(scope="package")
def programme(tmp_path_factory):
    return prepare(Library([write(tmp_path_factory.mktemp("club"))]), "club")


@pytest.fixture(scope="module")
def renderer():
    with headless_context() as context:
        yield Renderer(context, (160, 90), Quality.LOW)


@pytest.fixture
def on_air(programme, renderer):
    """Gives a Broadcast of that show, and its Record. Frames are drawn only if it is `seen`."""
    with contextlib.ExitStack() as stack:

        def start(dives=1, played=0, show=programme, seen=False, record=None):
            record = record or Record(played=played)
            broadcast = stack.enter_context(Broadcast(show, renderer, record, played + dives))
            if not seen:
                broadcast.presenter.draw = lambda: None
            return broadcast, record

        yield start
