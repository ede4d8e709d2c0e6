"""The score card: the marks, what cost points, and what was measured."""

from imgui_bundle import ImVec2, imgui

from divesim.engine.motion import Notes
from divesim.engine.runtime.errors import printable
from divesim.game.rules.judging import over_or_short
from divesim.game.rules.metrics import Hit
from divesim.game.rules.scoring import counted, counting
from divesim.game.simulation.report import difficulty_in_words
from divesim.game.window import theme, widgets

PENDING = "It is being measured and marked."


def draw(report: Notes, pending: bool) -> None:
    if not report:
        widgets.note(PENDING if pending else "Only a dive that reaches the water is marked.")
        return
    if report["difficulty"] and report["score"] is not None:
        widgets.heading(f"{report['score']:.2f}", theme.HUGE, theme.GOLD)
        widgets.note(f"({_sum(report['marks'])}) × difficulty {difficulty_in_words(report)}")
    else:
        widgets.note("The rules give this dive no degree of difficulty, so it has no total.")
    _marks(report["marks"])

    imgui.separator_text("What cost points")
    if report["failed"]:
        widgets.note(f"A failed dive. {report['failed']}", theme.RED)
    elif not report["deductions"]:
        widgets.note("Nothing.")
    for lost in report["deductions"]:
        imgui.text_colored(theme.RED, f"–{lost['points']:.2f}")
        imgui.same_line(theme.PADDING + 46)
        widgets.note(lost["why"], theme.TEXT)
    imgui.separator_text("Measured")
    figures(report)


def summary(report: Notes) -> str:
    if not report or report["failed"]:
        return "A failed dive"
    return f"Entry {_entry(report)} · marks {_sum(report['marks'])}"


def figures(report: Notes) -> None:
    if not report:
        widgets.note("There was no flight to the water.", theme.RED)
        return
    out, _, up = report["takeoff_velocity"]
    rows = {
        "Take-off": f"{up:.2f} m/s up, {out:.2f} out",
        "Momentum": f"{report['angular_momentum']:.1f} kg m²/s",
        "Somersaults": f"{report['somersaults']:.2f}",
        "Twists": f"{report['twists']:.2f}",
        "Entry": _entry(report),
        "Splash": f"{report['water']['splash_litres']:.0f} litres",
        "Peak torque": f"{report['peak_torque_share']:.0%} of the limit",
    }
    if board := report.get("board"):
        rows["Board pressed"] = f"{board['deflection']:.2f} m"
    for label, text in rows.items():
        imgui.text_disabled(label)
        widgets.to_the_right(imgui.calc_text_size(text).x)
        imgui.text(text)
    for hit in report.get("hits", ()):
        widgets.note(printable(f"{Hit(hit['time'], hit['segment'], hit['what'])}."), theme.RED)


def _entry(report: Notes) -> str:
    """Give the angle at which the entry finished. Older recordings have only the first touch."""
    return over_or_short(report["finish_angle" if "finish_angle" in report else "entry_angle"], 1)


def _sum(marks: list[float]) -> str:
    return " + ".join(f"{mark:g}" for mark in counted(marks))


def _marks(marks: list[float]) -> None:
    """Draw the marks in the judges' order, highlighting those that count."""
    corner, pitch = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x / len(marks)
    pen, ink, kept = imgui.get_window_draw_list(), imgui.get_color_u32, counting(marks)
    size = ImVec2(pitch - 4, 32)
    for seat, mark in enumerate(marks):
        counts = seat in kept
        low, text = corner + ImVec2(seat * pitch, 0), f"{mark:.1f}"
        pen.add_rect_filled(low, low + size, ink(theme.CHOSEN if counts else theme.RAISED), 4)
        middle = low + (size - imgui.calc_text_size(text)) * 0.5
        pen.add_text(middle, ink(theme.TEXT if counts else theme.DIM), text)
    imgui.dummy(size)
