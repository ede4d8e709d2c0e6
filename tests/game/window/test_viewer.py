"""What the window does, with no window."""

import gc
import json
import time
from contextlib import ExitStack, closing

import esper
import numpy as np
import pytest

from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.engine.runtime.jobs import Job, ThreadJob
from divesim.game.api.sources import Request
from divesim.game.apparatus.place import PLACES
from divesim.game.content.saving import Exists
from divesim.game.dives.library import Library
from divesim.game.formats.recordings import write_recording
from divesim.game.motion.performers import diver_of
from divesim.game.window.viewer import Viewer

PATIENCE = 120  # s; a first solve compiles its kernels
WALKER = '[[performer]]\nname = "A"\nkeys = [{ time = 0 }]'


@pytest.fixture
def view():
    with ExitStack() as stack:
        yield lambda *args, **options: settled(
            stack.enter_context(closing(Viewer(Request(*args, **options))))
        )


@pytest.fixture
def write(home):
    def write(name, text):
        path = home / "content" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return write


def wait(viewer, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
        viewer.update(0)


def settled(viewer):
    wait(viewer, lambda: not viewer.background.tasks)
    while viewer.player.scoring:
        viewer.work_ahead()
    return viewer


def edit(viewer, kind, **changes):
    viewer.edit(kind, getattr(viewer.setup, kind).model_copy(update=changes))
    viewer.update(0)
    return viewer.player.motion


def test_an_edit_runs_the_same_technique_again_at_the_same_moment(view):
    viewer = view("101C", PLACES["1m"], approach="standing")
    before, states = viewer.player.motion, viewer.setup.dive.states
    viewer.player.scrub(1.5)

    sketched = edit(viewer, "diver", mass=85)
    assert sketched.performers[0].mass.sum() == pytest.approx(85)
    board, was = settled(viewer).player.motion.report["board"], before.report["board"]
    assert board["fulcrum"] == was["fulcrum"]
    assert board["deflection"] != was["deflection"]
    assert viewer.setup.dive.states == states and not viewer.background.tasks
    assert viewer.player.timeline.time == 1.5

    viewer.revert("diver")
    assert settled(viewer).player.motion.report == before.report


def test_a_dive_shows_at_once_and_then_gets_the_marks_that_simulate_gives(view, divesim):
    viewer = view("403B")
    viewer.choose("dive", "101B")
    viewer.work_ahead()
    viewer.choose("dive", "103C-1m")
    motion = viewer.player.motion
    assert motion.title.startswith("103C") and not motion.report
    while viewer.player.scoring:
        viewer.work_ahead()
        viewer.player.work_ahead()  # the replay's world, between the marking's steps
    assert motion.report == json.loads(divesim("simulate", "103C-1m", "--json").out)


def test_the_late_report_covers_what_follows_the_splash(view, write, divesim):
    states = '{ name = "Under water", until.time = 2 }, { name = "Late", after = "Under water" }'
    write("dives/mine.toml", f'extends = "403B-10m"\nstate = [{states}]')
    report = view("mine").player.motion.report
    assert report["states"][-1]["name"] == "Late"
    assert report == json.loads(divesim("simulate", "mine", "--json").out)


def test_half_the_strength_is_half_the_torque_and_a_lower_jump(view):
    viewer = view("403B")
    motions = viewer.player.motion, edit(viewer, "diver", strength=0.5)
    strong, weak = (np.abs(m.channels["joint_torque"].values).max() for m in motions)
    assert weak < 0.75 * strong
    strong, weak = (m.performers[0].position[:, 0, 2].max() for m in motions)
    assert weak < strong - 0.05


def test_solving_again_makes_a_draft_for_the_edited_athlete(view):
    viewer = view("403B")
    edit(viewer, "diver", strength=0.95)
    viewer.solve_again()
    wait(viewer, lambda: not viewer.background.tasks)
    assert viewer.setup.dive.solved_for.strength == 0.95
    assert settled(viewer).player.motion.report["failed"] is None
    assert {item.kind for item in viewer.content.drafts()} == {"dive", "diver"}


def test_an_edit_that_cannot_be_run_is_reported_and_keeps_the_picture(view, capsys):
    viewer = view("101C", PLACES["1m"])
    before, soft = viewer.player.motion, viewer.setup.pool.board.model_copy(update={"stiffness": 1})
    assert edit(viewer, "pool", board=soft) is before
    viewer.update(0)
    assert "too heavy" in viewer.background.trouble
    assert capsys.readouterr().err.count("too heavy") == 1


def test_a_draft_outlasts_a_change_of_dive_and_saving_asks_before_it_replaces(view, write):
    mine = write("dives/mine.toml", '# my own\nextends = "403B-10m"\n')
    viewer = view("mine")
    stance, *rest = viewer.setup.dive.states
    edit(viewer, "dive", states=(stance.model_copy(update={"lean": 0.1}), *rest))
    viewer.choose("dive", "101B")
    viewer.choose("dive", "mine")
    assert viewer.setup.dive.states[0].lean == 0.1

    with pytest.raises(Exists):
        viewer.save("dive", "mine")
    assert "lean" not in mine.read_text()
    viewer.save("dive", "mine", overwrite=True)
    assert "# my own" in mine.read_text()
    assert Library().dive("mine").states[0].lean == 0.1
    assert not viewer.content.drafts()


def test_a_saved_diver_shows_at_once_while_the_dive_is_solved_for_them(view, write):
    write("divers/me.toml", 'extends = "default"\n')
    viewer = view("403B", diver="me")
    write("divers/me.toml", 'extends = "default"\nmass = 66\n')
    wait(viewer, lambda: viewer.setup.diver.mass == 66)
    assert not viewer.setup.dive.suits(viewer.setup.diver, viewer.setup.pool)
    wait(viewer, lambda: not viewer.background.tasks)
    assert viewer.setup.dive.solved_for.mass == 66
    assert settled(viewer).player.motion.report["failed"] is None


def test_a_broken_dive_is_reported_and_passed_over(view, write):
    write("dives/403B-10m-later.toml", 'number = "403B"\nfrom = "10m"\n[[state]]\nblend = -1\n')
    viewer = view("403B-10m")
    viewer.step_through_dives(1)
    assert "403B-10m-later.toml:" in viewer.background.trouble and viewer.name == "403B-10m"
    viewer.step_through_dives(1)
    assert str(viewer.setup.dive.number) == "403C" and not viewer.background.trouble


def test_files_open_as_what_they_hold(view, tmp_path):
    viewer = view("403B")
    recording, diver, other = (tmp_path / name for name in ("a.motion", "b.toml", "c.txt"))
    write_recording(recording, viewer.player.motion)
    diver.write_text('extends = "default"\ncap = "#000000"\n')
    other.write_text("words")

    viewer.open(diver)
    assert viewer.setup.diver.cap == "#000000"
    viewer.open(other)
    assert "cannot open" in viewer.background.trouble and viewer.setup
    viewer.open(recording, as_ghost=True)
    assert settled(viewer).player.overlays.ghost.title.startswith("403B") and viewer.setup
    viewer.open(recording)
    assert settled(viewer).setup is None and viewer.name == "a" and not viewer.background.trouble
    assert viewer.player.motion.report["number"] == "403B"


def test_a_file_that_is_being_read_gives_way_to_a_later_choice(view, tmp_path):
    viewer, broken = view("403B"), tmp_path / "broken.bvh"
    broken.write_text("HIERARCHY")
    viewer.open(broken)
    assert "broken.bvh" in settled(viewer).background.trouble and viewer.name == "403B-10m"
    viewer.choose("scene", "crash.toml")
    viewer.choose("dive", "101B")
    assert settled(viewer).player.motion.report["number"] == "101B"


def test_a_diver_chosen_while_a_chart_opens_is_for_that_chart(view, write):
    write("charts/mine.toml", WALKER)
    viewer = view("403B")
    viewer.player.scrub(0.5)
    viewer.choose("chart", "mine.toml")
    viewer.choose("diver", "woman")
    assert settled(viewer).name == "mine" and viewer.player.timeline.time == 0
    assert diver_of(viewer.player.motion.performers[0]).sex == "female"


def test_a_chart_that_is_saved_while_it_opens_shows_as_it_was_saved(view, write, monkeypatch):
    write("charts/mine.toml", f'title = "Old"\n{WALKER}')
    viewer = view("403B")
    viewer.choose("chart", "mine.toml")
    while not viewer.background.tasks["solve"].job.finished():
        time.sleep(0.01)
    with monkeypatch.context() as slow:
        slow.setattr(ThreadJob, "finished", lambda _: False)
        revision = viewer.content.library.revision
        write("charts/mine.toml", f'title = "New"\n{WALKER}')
        wait(viewer, lambda: viewer.content.library.revision > revision)
    assert settled(viewer).player.motion.title == "New"


def test_a_scene_plays_slowly_and_runs_again_when_it_is_saved(view, write):
    write("scenes/mine.toml", 'extends = "head-neck"')
    viewer = view("307C")
    viewer.choose("scene", "mine.toml")
    assert settled(viewer).player.timeline.speed == 0.1
    write("scenes/mine.toml", 'extends = "head-neck"\ntitle = "Changed"')
    wait(viewer, lambda: viewer.player.motion.title == "Changed")
    viewer.choose("dive", "307C-10m.toml")
    assert viewer.player.timeline.speed == 1
    assert "scene" not in viewer.choice


def test_a_chart_of_dives_is_made_in_another_process(view, write):
    keys = 'keys = [{ time = 0, clip = "403B" }]'
    write("charts/mine.toml", f'setting = "pool"\nduration = 3\n[[performer]]\nname = "A"\n{keys}')
    viewer = view("101B")
    viewer.choose("chart", "mine.toml")
    assert isinstance(viewer.background.tasks["solve"].job, Job)
    assert settled(viewer).name == "mine" and viewer.player.motion.first("takeoff")


def test_the_timeline_steps_by_state(view):
    player = view("403B").player
    assert player.state == "Stance"
    player.step_through_states(1)
    assert player.state == "Compression" and not player.playing
    player.timeline.loop = False
    player.scrub(player.timeline.end)
    player.toggle_pause()
    assert player.playing and player.timeline.time == player.timeline.start


def test_reruns_leave_no_worlds_or_gl_objects_behind(view):
    player = view("403B").player
    with headless_context() as context:
        renderer = Renderer(context, (160, 90), Quality.LOW)

        def held(reruns):
            for _ in range(reruns):
                player.load(player.motion, fresh=True)
                player.draw(renderer)
            gc.collect()
            kinds = [type(thing).__module__ for thing in gc.get_objects()]
            return len(esper.list_worlds()), kinds.count("moderngl")

        assert held(2) == held(4)


def test_a_chart_plays_again_when_a_clip_that_it_names_is_saved(view, write):
    write("charts/mine.toml", '[[performer]]\nname = "A"\nkeys = [{ time = 0, clip = "pose" }]')
    write("clips/pose.toml", "pose = { neck_flexion = 0 }")
    viewer = view("307C")
    viewer.choose("chart", "mine.toml")
    upright = settled(viewer).player.motion
    assert viewer.name == "mine" and not viewer.setup

    write("clips/pose.toml", "pose = { neck_flexion = 900 }")
    wait(viewer, lambda: viewer.faults)
    assert viewer.player.motion is upright and "pose.toml:1:" in viewer.faults[0]

    write("clips/pose.toml", "pose = { neck_flexion = 60 }")
    wait(viewer, lambda: viewer.player.motion is not upright)
    heads = [each.performers[0].position[0, 2, 0] for each in (upright, viewer.player.motion)]
    assert heads[1] > heads[0] + 0.05 and not viewer.faults
