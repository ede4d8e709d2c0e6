"""A study that finds the fulcrum and timing that jump highest, for the diver and Hou's model."""

from collections.abc import Sequence

import numpy as np

from divesim.engine.ecs.schedule import STEP
from divesim.engine.physics.articulation import FIRST
from divesim.engine.runtime.progress import progress_bar
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.coaching import planar
from divesim.game.coaching.jump import sinking
from divesim.game.coaching.planar import Curves, FourBodies
from divesim.game.coaching.sweeps import FULCRUM, Best, fulcrum_cases, retimed
from divesim.game.coaching.table import Column, Table
from divesim.game.control.controller import Controller
from divesim.game.control.rig import Rig
from divesim.game.dives.dive import Dive
from divesim.game.dives.fulcrum import fulcrum_for
from divesim.game.dives.technique import USUAL_NAMES, Role, State
from divesim.game.solver.rollouts import CLEAR_OF_PLATFORM, LONGEST

# The states that end by the clock, each with its key in a row.
TIMED = {Role.ROCK: "rock", Role.RISE: "rise", Role.CROUCH: "compression", Role.PRESS: "press"}
COLUMNS = (
    FULCRUM,
    Column("model_height", "Four bodies", "m", ".2f"),
    Column("model_position", "Their feet", "m back", ".2f"),
    Column("height", "Full diver", "m", ".2f"),
    *(Column(key, USUAL_NAMES[role], "s", ".2f") for role, key in TIMED.items()),
    Column("faults", "Faults", format=""),
)
PANELS = {
    "force": ("Force", "body weights"),
    "deflection": ("Deflection", "m"),
    "velocity": ("Velocity, up", "m/s"),
    "knee": ("Knee flexion", "°"),
    "hip": ("Hip flexion", "°"),
    "shoulder": ("Shoulder flexion", "°"),
}


def advice(dive: Dive, diver: Diver, pool: Pool, solved: Sequence[Dive]) -> Table:
    """Tabulate both models' best heights at each fulcrum, and name the best setting and timing."""
    found = retimed(fulcrum_cases(dive, diver), pool, solved)
    rows, curves = {}, {}
    timing, random = np.full(len(planar.LEAST), 0.5), np.random.default_rng(0)
    with progress_bar("Optimising the four-body model") as show:
        # The first setting is searched twice, as no other has gone before it.
        for fulcrum in [min(found), *found]:
            takeoff, jump = found[fulcrum].takeoff, found[fulcrum].jump
            states = takeoff.states(found[fulcrum].timing)
            model = FourBodies(takeoff.rig, states)
            timing = model.optimised(timing, random)
            curves[fulcrum] = model.curves(timing)
            rows[fulcrum] = {
                "fulcrum": fulcrum,
                "model_height": float(model.measures(timing[None])[0, 0]),
                "model_position": float(planar.values(timing)[0]),
                "height": jump.height,
                **{TIMED[state.role]: state.until.time for state in states if state.role in TIMED},
                "faults": jump.faults,
            }
            show(len(rows) / len(found))

    best = max(found, key=lambda each: (not found[each].jump.faults, found[each].jump.height))
    usual = min(found, key=lambda each: abs(each - fulcrum_for(dive, diver, pool)))
    times = ", ".join(f"{USUAL_NAMES[role]} {rows[best][key]:.2f} s" for role, key in TIMED.items())
    notes = [f"Best for this diver: fulcrum {best:g}, with {times}.", _gain(found, best, usual)]
    takeoff = found[best].takeoff
    full = _full_diver_curves(takeoff.rig, dive, takeoff.states(found[best].timing))
    subject = f"for {dive.number} from {dive.place}, by a {diver.mass:g} kg diver"
    return Table(
        f"Heights of a standing take-off {subject}, and the full diver's timing",
        COLUMNS,
        list(rows.values()),
        notes,
        _side_by_side(
            f"Standing take-off {subject}, at fulcrum {best:g}", curves[best], full, notes
        ),
    )


def _gain(found: dict[float, Best], best: float, usual: float) -> str:
    height, (takeoff, _, jump) = found[best].jump.height, found[usual]
    gain = f"That gains {height - jump.height:.2f} m on fulcrum {usual:g}, about the usual"
    before = takeoff.jump(takeoff.first_timing)
    if before is None:
        return f"{gain}."
    return f"{gain}, and {height - before.height:.2f} m on the solved timing there."


def _full_diver_curves(rig: Rig, dive: Dive, states: Sequence[State]) -> Curves:
    """Simulate the full diver's take-off, and return its curves."""
    control, senses, angles = Controller(rig, dive.number, states), [], []
    body = rig.articulated(control.start)
    for _ in range(round(LONGEST / STEP)):
        control.observe(FIRST, body.bodies)
        control.act(FIRST, body.bodies, body.joints)
        senses.append(control.senses.copy())
        angles.append(body.joints.angle[0].copy())
        if control.senses["airborne"][0] > CLEAR_OF_PLATFORM:
            break
        body.step(FIRST)
    log = np.concatenate(senses)
    end = np.flatnonzero(log["airborne"] == 0)[-1] + 1
    log, joints = log[:end], np.degrees(planar.bends(np.array(angles[:end])))
    time = log["time"] - log["time"][-1]
    return Curves(time, log["push"], sinking(log, rig), log["velocity"][:, 2], *joints.T)


def _side_by_side(title: str, model: Curves, full: Curves, notes: list[str]) -> Table:
    time = full.time[full.time >= model.time[0] - 0.2]
    series = {Column("time", "Time to take-off", "s"): time}
    for name, (panel, unit) in PANELS.items():
        for key, label, style, curves in (
            (f"model_{name}", "Four bodies", "--", model),
            (name, "Full diver", "-", full),
        ):
            column = Column(key, label, unit, panel=panel, style=style)
            series[column] = np.interp(time, curves.time, getattr(curves, name))
    keys, values = [column.key for column in series], np.column_stack([*series.values()])
    rows = [dict(zip(keys, row, strict=True)) for row in values.round(4).tolist()]
    return Table(title, tuple(series), rows, notes)
