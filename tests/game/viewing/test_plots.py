import csv
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from divesim.engine.motion import Channel
from divesim.game.motion.performers import flight_of
from divesim.game.viewing.plots import plots_of, write_plots


@pytest.mark.parametrize(("name", "way"), [("403B", 1), ("5231D-10m", -1), ("612B-10m", 1)])
def test_what_is_worked_out_from_poses_agrees_with_the_physics(performed, name, way):
    motion = performed(name)
    plots = plots_of(replace(motion, channels={}))
    start, end = motion.time.searchsorted(flight_of(motion, motion.performers[0]))
    flight = slice(start + 5, end - 5)

    fall = np.polyfit(motion.time[flight], plots["Height"].lines["mass centre"][flight], 2)
    assert 2 * fall[0] == pytest.approx(-9.81, abs=0.03)
    turned = plots["Rotation"].lines
    assert turned["somersault"][end] == pytest.approx(way * motion.report["somersaults"], abs=0.07)
    assert abs(turned["twist"][end]) == pytest.approx(motion.report["twists"], abs=0.07)
    momentum = np.column_stack(list(plots["Angular momentum"].lines.values()))
    error = np.abs(momentum - motion.channels["angular_momentum"].values)[flight]
    assert error.mean() < 0.02 * motion.report["angular_momentum"]


def test_a_held_tuck_spins_at_its_momentum_over_its_inertia(performed):
    motion = performed("307C")
    plots = plots_of(motion)
    inertia = plots["Inertia"].lines["somersault"]
    tight = motion.time.searchsorted(np.mean(flight_of(motion, motion.performers[0])))
    assert inertia[tight] < inertia[0] / 2.5
    spin = 2 * np.pi * plots["Rotation rate"].lines["somersault"][tight]
    assert -spin * inertia[tight] == pytest.approx(motion.report["angular_momentum"], rel=0.05)


def test_a_motion_with_no_masses_or_channels_has_plots_too(parade):
    plots = plots_of(parade)
    assert list(plots) == ["Height", "Rotation", "Rotation rate", "Joint angle"]
    assert plots["Rotation rate"].lines["twist"] == pytest.approx(1)
    assert plots_of(parade, 1)["Rotation rate"].lines["twist"] == pytest.approx(0)


def test_the_command_writes_the_chosen_plots_as_a_table(divesim, tmp_path):
    path = tmp_path / "a.csv"
    chosen = ("--only", "deflection,joint_angle", "--lines", "tip, Knee")
    assert divesim("plot", "103C-1m", "-o", path, *chosen).status == 0
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert len(rows[0]) == 1 + 1 + 2
    assert 0.3 < max(float(row["Deflection: tip (m)"]) for row in rows) < 1.2
    assert 120 < max(float(row["Joint angle: knee_flexion_l (°)"]) for row in rows) < 170


def test_names_stay_text_in_a_table_and_in_a_picture(parade, tmp_path):
    odd = Channel("$\\x$", parade.time[:, None], ("a;=1+1\n@b",))
    motion = replace(parade, channels={"=cmd()": odd}, title="$\\nonsense$")
    plots = {"Cmd": plots_of(motion)["Cmd"]}
    write_plots(tmp_path / "a.csv", motion, plots)
    assert not set("=@;") & set((tmp_path / "a.csv").read_text("utf-8"))
    write_plots(tmp_path / "a.png", motion, plots)
    with Image.open(tmp_path / "a.png") as picture:
        red, _, blue, _ = np.asarray(picture).astype(int).T
    assert (blue > red + 80).sum() > 500, "the line is drawn"
