"""The line styles, through `divesim render`."""

import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from divesim.game.formats.recordings import write_recording
from divesim.game.viewing.cameras import CAMERAS

SVG = "{http://www.w3.org/2000/svg}"
STYLES = ("outline", "side")


@pytest.fixture(scope="module")
def saved(performed, parade, tmp_path_factory):
    """A recording, by the name of its motion."""
    folder = tmp_path_factory.mktemp("motions")

    def save(name):
        if not (path := folder / f"{name}.motion").exists():
            write_recording(path, parade if name == "parade" else performed(name))
        return path

    return save


@pytest.fixture
def draw(divesim, saved, tmp_path):
    def run(name, suffix, *options):
        done = divesim("render", saved(name), "-o", path := tmp_path / f"a{suffix}", *options)
        assert done.status == 0, done.err
        return path

    return run


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def texts(path):
    return [each.text for each in ElementTree.parse(path).iter(f"{SVG}text")]


def inked(path):
    """The data of every stroked path."""
    paths = ElementTree.parse(path).iter(f"{SVG}path")
    return "".join(each.get("d") for each in paths if each.get("stroke"))


def radii(path):
    return np.array(re.findall(r"A(\S+) (\S+)", inked(path)), float)


def test_an_svg_is_vector_art_with_true_arcs(draw):
    path = draw("403B", ".svg", "--size", "640x480")
    root = ElementTree.parse(path).getroot()
    assert root.get("viewBox") == "0 0 640 480" and "403B" in root.findtext(f"{SVG}title")
    tags = {each.tag.removeprefix(SVG) for each in root.iter()}
    assert tags <= {"svg", "title", "rect", "g", "path", "text"}
    major, minor = radii(path).T
    assert (major > 1.2 * minor).sum() > 20


def test_the_side_view_has_only_circular_arcs_and_lines_even_in_a_twist(draw):
    path = draw("5253B", ".svg", "--style", "side")
    major, minor = radii(path).T
    assert set(re.findall("[A-Za-z]", inked(path))) == set("MLA")
    assert len(major) > 30 and major == pytest.approx(minor, abs=0.011)


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="needs librsvg")
@pytest.mark.parametrize(
    ("name", "options"),
    [("403B", ["--clock"]), ("crash", ["--overlay", "strobe"]), ("parade", ["--overlay", "paths"])],
)
def test_another_program_draws_the_svg_as_the_png_is_drawn(draw, tmp_path, name, options):
    ours = pixels(draw(name, ".png", "--style", "outline", *options))
    subprocess.run(["rsvg-convert", draw(name, ".svg", *options), "-o", tmp_path / "b.png"])
    theirs = pixels(tmp_path / "b.png")
    for one, other in ((ours, theirs), (theirs, ours)):
        lines, near = one.max(axis=2) < 110, ndimage.binary_dilation(other.max(axis=2) < 200)
        assert lines.sum() > 500 and near[lines].mean() > 0.97
    assert (abs(ours - theirs).max(axis=2) > 30).mean() < 0.03


@pytest.mark.parametrize("name", ["403B", "parade", "crash", "parachute", "head-neck"])
@pytest.mark.parametrize("style", STYLES)
def test_every_kind_of_motion_is_drawn_from_every_camera(draw, name, style):
    for camera in CAMERAS:
        lines = inked(draw(name, ".svg", "--style", style, "--camera", camera))
        assert "nan" not in lines and (camera == "eyes" or lines.count("A") > 10), camera


@pytest.mark.parametrize("size", ["960x540", "600x850"])
def test_a_strobe_puts_a_whole_dive_on_one_page(draw, performed, size):
    path = draw("403B", ".svg", "--overlay", "strobe", "--size", size)
    times = [float(text[:-2]) for text in texts(path) if text.endswith(" s")]
    flight = performed("403B").first("entry").time - performed("403B").first("takeoff").time
    assert len(times) >= 8 and times == pytest.approx(np.linspace(0, flight, len(times)), abs=0.006)
    assert performed("403B").title in texts(path)

    picture = pixels(
        draw("403B", ".png", "--overlay", "strobe", "--size", size, "--style", "outline")
    )
    cloth = abs(picture - (138, 152, 188)).max(axis=2) < 4
    suits, count = ndimage.label(ndimage.binary_dilation(cloth, iterations=4))
    assert count == len(times) and not suits[:, [0, -1]].any()


@pytest.mark.parametrize("style", STYLES)
def test_the_camera_follows_a_diver_under_the_water(draw, performed, style):
    at = performed("403B").first("entry").time + 0.5
    picture = pixels(draw("403B", ".png", "--style", style, "--at", at))
    rows, _ = np.nonzero(abs(picture[:, 300:660] - (68, 116, 151)).max(axis=2) < 15)
    assert len(rows) > 100 and rows.min() > 100 and rows.max() < 500


def test_a_strobe_of_a_trial_is_six_frames(draw):
    frames = texts(draw("parachute", ".svg", "--overlay", "strobe"))[:6]
    assert frames == [f"{time} ms" for time in range(0, 401, 80)]


def test_a_trial_has_a_clock_and_its_own_style_unless_told_otherwise(draw):
    path = draw("head-neck", ".svg", "--at", 0.125)
    assert texts(path) == ["125 ms"]
    assert inked(path) == inked(draw("head-neck", ".svg", "--at", 0.125, "--style", "side"))
    assert texts(draw("head-neck", ".svg", "--no-clock")) == []
    assert texts(draw("parade", ".svg")) == []
    assert texts(draw("parade", ".svg", "--clock", "--at", 11.5)) == ["11.50 s"]


def test_the_clock_turns_over_the_skin_style_too(draw):
    options = "--size", "320x240", "--quality", "low", "--clock", "--at"
    hands = []
    for at in (11.25, 11.75):
        red, green, _ = np.moveaxis(pixels(draw("parade", ".png", *options, at))[180:, 270:], 2, 0)
        hands.append(np.argwhere(red > green + 60).mean(axis=0))
    assert hands[0] - hands[1] == pytest.approx((0, 12), abs=3), "from three o'clock to nine"


@pytest.mark.parametrize("suffix", [".mp4", ".gif"])
def test_a_film_in_a_line_style_moves_on_white_paper(draw, suffix):
    path = draw("parade", suffix, "--style", "side", "--size", "160x120", "--speed", 10)
    with av.open(str(path)) as film:
        first, *_, last = (frame.to_ndarray(format="rgb24") for frame in film.decode(video=0))
    assert np.median(last) > 245 and last.min() < 100
    assert (abs(first.astype(int) - last) > 80).sum() > 50


def test_a_ghost_and_the_traces_are_drawn_in_their_colours(draw, saved):
    def pens(*options):
        paths = ElementTree.parse(draw("403B", ".svg", "--at", 0.2, *options)).iter(f"{SVG}path")
        return {each.get("stroke") for each in paths}

    plain = pens()
    assert len(pens("--ghost", saved("5253B")) - plain) == 1
    assert len(pens("--overlay", "paths,centre,force") - plain) == 5


def test_a_title_stays_text_and_the_least_motion_can_be_drawn(divesim, parade, tmp_path):
    first = parade.performers[0]
    point = replace(first.skeleton, joints=0 * first.skeleton.joints, tips=None)
    speck = replace(first, position=0 * first.position[:1], orientation=first.orientation[:1])
    speck = replace(speck, skeleton=replace(point, centres=point.joints))
    motion = replace(parade, time=parade.time[:1], performers=(speck,), props=())
    write_recording(path := tmp_path / "a.motion", replace(motion, title="<b>&\x07 ½"))
    for name in ("a.svg", "a.png"):
        options = "--style", "outline", "--overlay", "strobe", "--size", "16x16"
        assert divesim("render", path, "-o", tmp_path / name, *options).status == 0
    assert texts(tmp_path / "a.svg")[-1] == "<b>& ½"


@pytest.mark.parametrize("style", ["skin", "crayon"])
def test_a_style_that_an_svg_cannot_have_is_refused(divesim, tmp_path, style):
    run = divesim("render", "403B", "-o", tmp_path / "a.svg", "--style", style)
    assert run.status == 2 and "outline" in run.err and not list(tmp_path.iterdir())
