"""No command replaces a file that it reads, drops an option, or keeps quiet of a failed dive."""

from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from divesim.engine.runtime.errors import BadInput
from divesim.game.api.sources import DIVE as PERFORMED
from divesim.game.api.sources import PLAYED, READERS, Request, motion_of, with_ghost
from divesim.game.apparatus.place import PLACES
from divesim.game.apparatus.pool import Pool
from divesim.game.content import BUILT_IN
from divesim.game.formats.export import export
from divesim.game.formats.recordings import write_recording
from divesim.game.motion.origin import failures_of
from divesim.game.rendering import film
from divesim.game.viewing.cameras import Director
from divesim.game.viewing.overlays import Overlays
from divesim.game.viewing.plots import plots_of, write_plots
from divesim.game.viewing.style import Style

pytestmark = pytest.mark.windows

STICK = """HIERARCHY
ROOT a
{
OFFSET 0 0 0
CHANNELS 3 Xposition Yposition Zposition
JOINT b
{
OFFSET 0 1 0
CHANNELS 1 Zrotation
End Site
{
OFFSET 0 1 0
}
}
}
MOTION
Frames: 2
Frame Time: 0.04
0 0 0 0
0 1 0 9
"""
DIVE = (BUILT_IN / "dives" / "403B-10m.toml").read_text("utf-8")
FILES = {
    "parent.toml": DIVE,
    "mine.toml": 'extends = "parent"\n',
    "wrong.toml": DIVE.replace('"403B"', '"409B"'),
    "stays.toml": 'number = "101A"\nfrom = "5m"\n[[state]]\nname = "Stand"\nlean = 0.06\n',
    "junior.toml": 'extends = "default"\nsex = "female"\nheight = 1.52\nmass = 44\n',
    "tub.toml": "length = 10\nwidth = 10\ncolumn_size = 0.25\nvenue.rows = 0\n",
    "map.toml": "",
    "stick.bvh": STICK,
    "walk.toml": '[[performer]]\nname = "Al"\nkeys = [{ time = 0, clip = "stick.bvh" }]\n',
    "bath.toml": 'setting = "pool"\npool = "hou"\nduration = 0.2\nteam.A.diver = "woman"\n'
    '[[performer]]\nname = "Al"\nteam = "A"\nkeys = [{ time = 0 }]\n',
    "mod/dives/wrong.toml": DIVE.replace('"403B"', '"409B"'),
    "mod/charts/flop.toml": 'setting = "pool"\nduration = 1\n[[performer]]\nname = "Al"\n'
    'keys = [{ time = 0, clip = "wrong" }]\n',
    "mod/shows/club.toml": 'title = "Club"\nlogo = "logo.png"\n[[competitor]]\nname = "Al"\n'
    'dives = ["wrong"]\n[[round]]\nname = "One"\n',
    "mod/shows/logo.png": "",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")
    Image.new("RGB", (8, 8)).save("mod/shows/logo.png")


@pytest.mark.parametrize(
    ("arguments", "source"),
    [
        ("simulate mine.toml --trace mine.toml", "mine.toml"),
        ("simulate mine.toml --trace parent.toml", "parent.toml"),
        ("simulate 403B --diver junior.toml --trace junior.toml", "junior.toml"),
        ("simulate 403B --pool tub.toml --trace mod/../tub.toml", "tub.toml"),
        ("export stick.bvh -o stick.bvh", "stick.bvh"),
        ("export walk.toml -o stick.bvh", "stick.bvh"),
        ("export stick.bvh --map map.toml -o link.csv", "map.toml"),
        ("plot mine.toml -o link.csv", "parent.toml"),
        ("render 403B --ghost stick.bvh -o link.png", "stick.bvh"),
        ("render stick.bvh --ghost mine.toml -o link.svg", "mine.toml"),
        ("study frequency --pool tub.toml -o link.csv", "tub.toml"),
        ("show club --content mod -o link.mp4", "mod/shows/club.toml"),
        ("show club --content mod -o link.mp4", "mod/shows/logo.png"),
        ("show club --content mod -o link.mp4", "mod/dives/wrong.toml"),
    ],
)
def test_no_output_replaces_an_input(divesim, arguments, source):
    before, output = Path(source).read_bytes(), Path(arguments.split()[-1])
    if output.stem == "link":
        output.hardlink_to(source)
    run = divesim(*arguments.split())
    assert run.status == 2 and "one of the input files" in run.err
    assert output.read_bytes() == before


def test_solve_does_not_replace_its_diver(divesim):
    Path("junior.toml").rename("403B-10m.toml")
    run = divesim("solve", "403B", "--diver", "403B-10m.toml", "--out", ".")
    assert run.status == 2 and "one of the input files" in run.err


def test_a_motion_protects_its_own_files_and_no_others(parade):
    motion = motion_of(Request("stick.bvh"))
    for name in ("link.motion", "link.csv", "link.svg", "link.png"):
        Path(name).hardlink_to("stick.bvh")
    for write in (
        lambda: export(motion, Path("stick.bvh")),
        lambda: write_recording(Path("link.motion"), motion),
        lambda: write_plots(Path("link.csv"), motion, plots_of(motion)),
        lambda: film.render(motion, Path("link.png"), (32, 32)),
        lambda: film.render(parade, Path("link.svg"), (32, 32), overlays=Overlays(ghost=motion)),
    ):
        with pytest.raises(BadInput, match="one of the input files"):
            write()
    export(parade, Path("stick.bvh"))
    assert "Hips" in Path("stick.bvh").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "export stays.toml --pool tub.toml -o out.csv",
            "101A from 5m failed. There was no flight",
        ),
        ("render stays.toml --pool tub.toml -o out.svg", "no flight"),
        ("plot stays.toml --pool tub.toml -o out.csv", "no flight"),
        ("plot wrong.toml --pool tub.toml -o out.csv", "different dive"),
        ("render 403B --ghost wrong.toml --pool tub.toml -o out.svg", "The ghost: 409B from 10m"),
        ("export flop --content mod -o out.csv", "different dive"),
    ],
)
def test_a_failed_dive_is_written_and_reported(divesim, arguments, message):
    run = divesim(*arguments.split())
    assert run.status == 1 and message in run.err
    assert Path(arguments.split()[-1]).stat().st_size


def test_a_recording_keeps_its_dives_failure(divesim):
    assert divesim("export", "stays.toml", "--pool", "tub.toml", "-o", "a.motion").status == 1
    run = divesim("plot", "a.motion", "-o", "a.csv")
    assert run.status == 1 and "no flight" in run.err


def test_a_shows_check_reports_a_failed_dive(divesim):
    run = divesim("show", "club", "--content", "mod", "--check")
    assert run.status == 1 and "Al: 409B from 10m failed" in run.err


def test_a_good_dive_has_no_failure(performed):
    assert failures_of(performed("403B")) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("render 403B -o a.png --fps 30", "--fps is not for a dive"),
        ("plot 403B -o a.csv --bones", "--bones is not for a dive"),
        ("export 403B -o a.csv --floor 0", "--floor is not for a dive"),
        ("view 403B --map map.toml", "--map is not for a dive"),
        ("view 403B --layout ucin", "how to read a table"),
        ("render stick.bvh -o a.png --from 3m", "--from is not for a BVH file"),
        ("plot stick.bvh -o a.csv --pool tub.toml", "--pool is not for a BVH file"),
        ("export bath.toml -o a.csv --diver default", "--diver is not for a chart that names"),
        ("export walk.toml -o a.csv --pool default", "--pool is not for a chart with no pool"),
        ("render crash -o a.png --fps 30", "--fps is not for a scene"),
        ("render stick.bvh -o a.svg --diver woman", "--diver would change nothing"),
        ("export stick.bvh -o a.glb --diver woman", "--diver would change nothing"),
        ("render stick.bvh -o a.svg --ghost-diver woman", "--ghost-diver would change nothing"),
        ("render 403B -o a.png --ghost head-neck --units cm", "--units is not for a dive"),
        ("render 403B -o a.png --speed 0.5", "--speed is for a film"),
        ("render stick.bvh -o a.gif --overlay force", "needs a contact force"),
        ("render stick.bvh -o a.png --overlay net", "needs a skin"),
        ("render 403B --pool tub.toml -o a.svg --overlay strobe --camera overhead", "is not for"),
        ("plot stick.bvh -o a.csv --lines twist,nose", "'nose'"),
        ("plot stick.bvh -o a.csv --only height,rotation --lines twist", "'Height'"),
        ("show -o a.mp4 --fresh", "--fresh is for a window or full screen"),
        ("show -o a.mp4 --monitor 1", "--monitor is for"),
        ("show -o a.mp4 --windowed", "--windowed is for"),
        ("show -o a.mp4 --check", "-o is for a film, not for --check"),
        ("show --rate 30", "--rate is for a film"),
        ("show --size 800x600", "--size is for a film or a window"),
        ("show --windowed --size 20x20", "at least 160x90"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(divesim, arguments, message):
    run = divesim(*arguments.split())
    assert run.status == 2 and message in run.err
    assert not list(Path().glob("a.*"))


def test_a_scene_on_its_own_skeleton_takes_a_diver(divesim):
    assert divesim("export", "head-neck", "-o", "a.csv").status == 0
    assert divesim("export", "head-neck", "-o", "b.csv", "--diver", "woman").status == 0
    assert Path("a.csv").read_bytes() != Path("b.csv").read_bytes()


def test_every_option_of_a_request_is_for_some_kind_of_motion():
    taken = {name for x in (PERFORMED, *PLAYED.values(), *READERS.values()) for name in x.options}
    assert taken == {each.name for each in fields(Request)} - {"name", "content", "until", "made"}


def test_each_option_goes_to_whichever_of_a_motion_and_its_ghost_can_use_it():
    both = Request("403B", PLACES["3m"], diver="woman", units="cm")
    assert with_ghost(both, "stick.bvh", None) == (
        Request("403B", PLACES["3m"], diver="woman"),
        Request("stick.bvh", diver="woman", units="cm"),
    )
    table = Request("run.csv", units="mm", layout="calspan")
    assert with_ghost(table, "stick.bvh", None) == (table, Request("stick.bvh"))


def test_a_dive_and_its_ghost_share_one_height():
    def places(*names, place=None):
        requests = with_ghost(Request(names[0], place), names[1], None)
        return [each.dive().place.name for each in requests]

    assert Request("103C").dive().place.name == "5m"
    assert places("103C", "403B") == places("403B", "103C") == ["10m", "10m"]
    assert places("103C", "403B", place=PLACES["3m"]) == ["3m", "3m"]
    assert places("103C-1m", "403B") == ["1m", "10m"]


def test_the_default_diver_and_pool_can_be_asked_for():
    own, asked = (motion_of(Request("head-neck", diver=name)) for name in (None, "default"))
    assert not np.array_equal(own.performers[0].position, asked.performers[0].position)
    pools = [
        motion_of(Request("bath.toml", pool=name)).setting["pool"] for name in (None, "default")
    ]
    assert pools[0] != pools[1] == Pool().model_dump(mode="json", by_alias=True)


def test_a_chart_that_names_its_divers_leaves_diver_to_its_ghost():
    chart, dive = with_ghost(Request("bath.toml", diver="woman"), "403B", None)
    assert (chart.diver, dive.diver) == (None, "woman")


def test_line_art_warns_of_the_options_that_it_cannot_follow(divesim, caplog):
    options = "--quality", "low", "--style", "side", "--camera", "eyes"
    assert divesim("render", "stick.bvh", "-o", "a.svg", *options).status == 0
    assert "--camera eyes cannot turn a side view" in caplog.text
    assert "--quality does not affect line art" in caplog.text


@pytest.mark.parametrize("style", [Style.OUTLINE, Style.SIDE])
@pytest.mark.parametrize("page", [set(), {"strobe"}], ids=["moment", "strobe"])
def test_every_overlay_changes_a_line_drawing(performed, style, page):
    def drawn(*shown, **more):
        overlays = Overlays({*page, *shown}, **more)
        film.render(
            performed("403B"), Path("a.svg"), (320, 180), None, Director(style=style), overlays
        )
        return Path("a.svg").read_bytes()

    pictures = [drawn(), drawn("paths"), drawn("centre"), drawn("net"), drawn(clock=True)]
    pictures += [drawn(clock=False)] if page else []
    assert len(set(pictures)) == len(pictures)


@pytest.mark.parametrize("style", list(Style))
def test_a_strobe_shows_the_ghost_all_along_the_flight(performed, style):
    def drawn(ghost):
        director, overlays = Director("wide", style=style), Overlays({"strobe"}, ghost)
        film.render(performed("403B"), Path("a.png"), (320, 180), None, director, overlays, "low")
        red, green, blue = np.asarray(Image.open("a.png"), int).transpose(2, 0, 1)
        return (green - red > 40) & (blue - red > 40) & (blue - green < 30)

    rows = np.flatnonzero((drawn(performed("307C")) & ~drawn(None)).any(axis=1))
    assert len(rows) > 60
