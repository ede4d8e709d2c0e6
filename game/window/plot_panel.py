"""Plots against the timeline. A drag on one scrubs, and the wheel zooms them all."""

import itertools
from functools import partial

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui, imgui_ctx, implot

from divesim.engine.math.arrays import Floats
from divesim.engine.motion import Motion
from divesim.game.viewing.plots import Plot, plots_of, write_plots
from divesim.game.window import files, form, theme, widgets
from divesim.game.window.ui_state import UiState
from divesim.game.window.widgets import Box, icon, printable

HEIGHT, NARROWEST = 240, 190
FEW = 4  # lines; a plot with more shows those that are ticked
BUCKETS = 150  # across a plot, each drawn by its least and greatest value
ZOOM_PER_NOTCH, SHORTEST = 0.8, 0.05  # the latter in s


class PlotPanel:
    def __init__(self, ui: UiState) -> None:
        self._ui, self._settings = ui, ui.settings
        self._motion: Motion | None = None
        self._performer = 0
        self._plots: dict[str, Plot] = {}
        self._zoom: tuple[float, float] | None = None  # s
        self._thinned: dict[tuple[str, str], tuple[Floats, Floats]] = {}

    def draw(self, box: Box) -> None:
        player = self._ui.player
        if self._motion is not player.motion or self._performer != player.director.performer:
            if self._motion and self._motion.title != player.motion.title:
                self._zoom = None
            self._motion, self._performer = player.motion, player.director.performer
            self._plots, self._thinned = plots_of(self._motion, self._performer), {}
        with widgets.docked("plots", box, imgui.WindowFlags_.no_scroll_with_mouse):
            shown = self._shown()
            self._toolbar(shown)
            room = imgui.get_content_region_avail()
            across = max(min(len(shown), int(room.x / NARROWEST)), 1)
            size = ImVec2((room.x + 8) / across - 8, box.height - 52)
            for index, (title, plot) in enumerate(shown.items()):
                if index % across:
                    imgui.same_line()
                self._plot(title, plot, size)

    def forget(self) -> None:
        """Drop the plots while the panel is closed, so that it keeps no motion in memory."""
        self._motion, self._zoom, self._plots, self._thinned = None, None, {}, {}

    def _shown(self) -> dict[str, Plot]:
        return {
            title: Plot(plot.unit, {line: plot.lines[line] for line in self._ticked(title)})
            for title, plot in self._plots.items()
            if title in self._settings.plots
        }

    def _ticked(self, title: str) -> list[str]:
        lines = self._plots[title].lines
        if len(lines) <= FEW:
            return list(lines)
        if not (ticked := [line for line in self._settings.lines.get(title, ()) if line in lines]):
            ticked = sorted(lines, key=lambda line: -np.ptp(lines[line]))[:2]  # the widest-ranging
            self._settings.lines[title] = ticked
        return ticked

    def _toolbar(self, shown: dict[str, Plot]) -> None:
        if widgets.button(f"{icon('list_check')}  Quantities"):
            imgui.open_popup("quantities")
        with imgui_ctx.begin_popup("quantities") as popup:
            if popup:
                self._quantities()
        if self._zoom:
            imgui.same_line()
            if widgets.button("Show all the time"):
                self._zoom, self._thinned = None, {}
        saves = {"Save as CSV…": (".csv",), "Save as an image…": (".png", ".svg")}
        widgets.to_the_right(widgets.width_of(*saves))
        with widgets.disabled(not shown):
            for label, suffixes in saves.items():
                if widgets.button(label):
                    write = partial(write_plots, motion=self._ui.player.motion, plots=shown)
                    files.save_as(self._ui, "the plots", suffixes, write)
                imgui.same_line()
        imgui.new_line()

    def _quantities(self) -> None:
        for title, plot in self._plots.items():
            _tick(self._settings.plots, title, title)
            if len(plot.lines) > FEW and title in self._settings.plots:
                with imgui_ctx.begin_menu(f"      Lines##{printable(title)}") as menu:
                    ticked = self._settings.lines[title] = self._ticked(title)
                    for line in plot.lines if menu else ():
                        _tick(ticked, line, form.spelled(line))

    def _plot(self, title: str, plot: Plot, size: ImVec2) -> None:
        timeline = self._ui.player.timeline
        low, high = self._zoom or (timeline.start, max(timeline.end, timeline.start + SHORTEST))
        flags = implot.Flags_.no_inputs | implot.Flags_.no_mouse_text
        imgui.push_font(None, theme.SMALL)
        if implot.begin_plot(printable(f"{title} ({plot.unit})"), size, flags):
            implot.setup_axes("", "", 0, implot.AxisFlags_.auto_fit)
            implot.setup_axis_limits(implot.ImAxis_.x1, low, high, implot.Cond_.always)
            below = implot.LegendFlags_.outside | implot.LegendFlags_.horizontal
            implot.setup_legend(implot.Location_.south, below)
            for line, colour in zip(plot.lines, itertools.cycle(theme.LINES)):
                self._line(title, line, colour, low, high)
            cursor = implot.Spec(line_color=theme.TEXT, flags=implot.ItemFlags_.no_fit)
            implot.plot_inf_lines("##now", np.array([timeline.time]), spec=cursor)
            area = Box(*implot.get_plot_pos(), *implot.get_plot_size())
            implot.end_plot()
            self._mouse(area, low, high)
        imgui.pop_font()

    def _line(self, title: str, line: str, colour: ImVec4, low: float, high: float) -> None:
        player, values = self._ui.player, self._plots[title].lines[line]
        if (title, line) not in self._thinned:
            self._thinned[title, line] = thinned(player.motion.time, values, low, high)
        name, now = (
            printable(form.spelled(line)),
            player.motion.sample(values, player.timeline.time),
        )
        label = f"{name} {now:z.{2 if abs(now) < 100 else 0}f}###{name}"
        look = implot.Spec(line_weight=1.5, line_color=colour)
        implot.plot_line(label, *self._thinned[title, line], spec=look)

    def _mouse(self, area: Box, low: float, high: float) -> None:
        io, player = imgui.get_io(), self._ui.player
        pointed = low + (high - low) * (io.mouse_pos.x - area.x) / max(area.width, 1)
        if not imgui.is_item_hovered():
            return
        if imgui.is_mouse_down(0):
            player.scrub(pointed)
        if io.mouse_wheel:
            share = max(ZOOM_PER_NOTCH**io.mouse_wheel, SHORTEST / (high - low))
            whole = player.timeline.start, player.timeline.end
            low, high = np.clip([pointed + share * (end - pointed) for end in (low, high)], *whole)
            self._zoom = (low, high) if low < high and (low, high) != whole else None
            self._thinned = {}


def thinned(time: Floats, values: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """Reduce a line to few enough points to draw in software, keeping every peak."""
    first, last = np.clip(time.searchsorted([low, high]) + np.array([-1, 1]), 0, len(time))
    size = -(-(last - first) // BUCKETS)
    frames = np.minimum(first + np.arange(size * BUCKETS), last - 1).reshape(BUCKETS, size)
    picks = np.stack([values[frames].argmin(axis=1), values[frames].argmax(axis=1)], axis=1)
    kept = np.unique([first, *np.take_along_axis(frames, picks, axis=1).ravel(), last - 1])
    return time[kept], values[kept].astype(float)


def _tick(chosen: list[str], name: str, label: str) -> None:
    if imgui.checkbox(printable(label), name in chosen)[0]:
        chosen.remove(name) if name in chosen else chosen.append(name)
