"""The panels that change a dive: the athlete, the board and the technique."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from imgui_bundle import ImVec2, imgui, imgui_ctx
from pydantic import ValidationError

from divesim.game.athlete.joints import AXES, AXES_NAMED
from divesim.game.content.spec import Spec, Table
from divesim.game.dives.dive import Dive
from divesim.game.dives.technique import State
from divesim.game.motion.settings import Poolside, setting_of
from divesim.game.simulation.attempt import Setup
from divesim.game.window import files, form, scorecard, widgets
from divesim.game.window.open_content import Kind
from divesim.game.window.ui_state import UiState
from divesim.game.window.widgets import icon, printable

DIVER_UNITS = {"sex": "", "height": "m", "mass": "kg", "strength": ""}
BOARD_UNITS = {"length": "m", "mass": "kg", "stiffness": "N/m"}
STATE_UNITS = dict.fromkeys(("blend", "delay", "time", "water", "at_least"), "s")
STATE_UNITS |= dict.fromkeys(("lean", "sway", "reach", "landing"), "m")
STATE_UNITS |= {"pose": "°", "arc": "°", "run_up": "heights", "stride": "heights"}
AXIS_TABLES = {"pose": "Angles", "delay": "Delays before moving", "arc": "Detours on the way"}


class Editors:
    def __init__(self, ui: UiState) -> None:
        self._ui, self._viewer = ui, ui.viewer
        self._state, self._tab = 0, next(iter(TABS))  # what the technique panel shows

    def athlete(self, setup: Setup) -> None:
        with self._page("diver"):
            self._change("diver", form.controls(setup.diver, DIVER_UNITS, only=DIVER_UNITS))
            self._outcome()

    def board(self, setup: Setup) -> None:
        setting = setting_of(self._ui.player.motion)
        if not (isinstance(setting, Poolside) and setting.fulcrum and setup.dive.place.springboard):
            widgets.note("This dive is from a platform. Choose one from 1m or 3m.")
            return
        with self._page("pool", "dive"):
            field = form.fields_of(Dive)["fulcrum"] | {"optional": False}
            field["description"] = "9 is the softest. It is saved with the dive."
            fulcrum = setup.dive.fulcrum or setting.fulcrum
            if (moved := form.control("fulcrum", field, fulcrum)) != fulcrum:
                self._change("dive", {"fulcrum": moved})
            if changes := form.controls(setup.pool.board, BOARD_UNITS):
                self._change("pool", {"board": _table(setup.pool.board) | changes})
            self._outcome()

    def technique(self, setup: Setup) -> None:
        states = setup.dive.states
        self._choose_state(states)
        self._tab = widgets.tabs(TAB_TITLES, self._tab)
        with self._page("dive"), imgui_ctx.push_id(f"{self._state} {self._tab}"):
            changes = TABS[self._tab](states[self._state])
            if changes:
                tables = [_table(each) for each in states]
                tables[self._state] |= changes
                self._change("dive", {"states": tables})

    def _choose_state(self, states: tuple[State, ...]) -> None:
        """Draw the list of states. Choosing one seeks to its end, where its targets have acted."""
        self._state = min(self._state, len(states) - 1)
        names = [printable(f"{n}. {state.name}") for n, state in enumerate(states, 1)]
        imgui.set_next_item_width(-imgui.FLT_MIN)
        changed, self._state = imgui.combo("##state", self._state, names, len(names))
        player = self._ui.player
        if changed and self._state < len(player.states):
            _, start, end = player.states[self._state]
            player.scrub(start + 0.95 * (end - start))

    def _change(self, kind: Kind, changes: Table) -> None:
        if not changes:
            return
        spec = getattr(self._viewer.setup, kind)
        try:
            changed = type(spec).model_validate(_table(spec) | changes)
        except ValidationError as invalid:
            why = invalid.errors()[0]["msg"].removeprefix("Value error, ")
            self._viewer.background.say(f"Not changed: {why}")
        else:
            self._viewer.edit(kind, changed)

    @contextmanager
    def _page(self, *kinds: Kind) -> Iterator[None]:
        """Lay out a page of controls that scroll, above buttons that do not."""
        viewer, below = self._viewer, 2 * imgui.get_frame_height_with_spacing()
        below += imgui.get_text_line_height_with_spacing()
        with imgui_ctx.begin_child(kinds[0], ImVec2(0, -below)):
            yield
        imgui.text_disabled(
            "" if viewer.player.scoring else scorecard.summary(viewer.player.motion.report)
        )
        half = (imgui.get_content_region_avail().x - imgui.get_style().item_spacing.x) / 2
        tip = "Find a technique for this athlete and board, starting from the present one (F5)"
        if widgets.button(f"{icon('wand_magic_sparkles')}  Solve again", tip, True, half):
            viewer.solve_again()
        imgui.same_line()
        with widgets.disabled(not any(viewer.choice[kind].draft for kind in kinds)):
            if widgets.button(f"{icon('rotate_left')}  Revert", "Back to the file", width=half):
                viewer.revert(*kinds)
        for kind in kinds:
            width = half if len(kinds) > 1 else -imgui.FLT_MIN
            if widgets.button(f"{icon('floppy_disk')}  Save the {kind}…", width=width):
                files.save_content(self._ui, kind)
            imgui.same_line()

    def _outcome(self) -> None:
        imgui.separator_text("Outcome")
        if self._viewer.player.scoring:
            widgets.note(scorecard.PENDING)
        else:
            scorecard.figures(self._ui.player.motion.report)


def _table(spec: Spec) -> Table:
    return spec.model_dump(warnings=False)


def _set_points(state: State) -> Table:
    changes = {}
    for name, title in AXIS_TABLES.items():
        imgui.separator_text(title)
        with imgui_ctx.push_id(name):
            if (axes := _axes(name, getattr(state, name))) != getattr(state, name):
                changes[name] = axes
    return changes


def _gains(state: State) -> Table:
    return form.controls(state, STATE_UNITS)


def _transition(state: State) -> Table:
    widgets.note("The state ends at the first of these to hold.")
    until = form.controls(state.until, STATE_UNITS)
    return until and {"until": _table(state.until) | until}


TABS = {"set_points": _set_points, "gains": _gains, "transition": _transition}
TAB_TITLES = {"set_points": "Set points", "gains": "Gains", "transition": "Transition"}


def _axes(name: str, values: dict[str, float]) -> dict[str, float]:
    """Draw a slider for each axis of a table, and a list of axes to add. Returns the new table."""
    changed, bounds = {}, form.fields_of(State)[name]["additionalProperties"]
    for axis, value in values.items():
        field: dict[str, Any] = bounds
        if name == "pose":
            low, high = AXES[AXES_NAMED[axis][0]].range
            field = bounds | {"minimum": low, "maximum": high}
        with imgui_ctx.push_id(axis):
            changed[axis] = form.control(axis, field, value, STATE_UNITS[name])
    imgui.set_next_item_width(-imgui.FLT_MIN)
    if imgui.begin_combo("##add", "Add an axis", imgui.ComboFlags_.height_large):
        for axis in sorted(AXES_NAMED.keys() - values.keys()):
            if imgui.selectable(form.spelled(axis), False)[0]:
                changed[axis] = values.get(axis[:-2], 0.0)  # one side starts where both are
        imgui.end_combo()
    return changed
