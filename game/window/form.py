"""Controls made from a spec's own fields and bounds, so that a new key gets one by itself."""

import math
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from imgui_bundle import ImVec2, imgui, imgui_ctx

from divesim.game.content.schema import descriptions
from divesim.game.content.spec import Spec, Table
from divesim.game.window import theme

LABELS = 0.47  # of the panel's width
LONG = 10  # a range from 0 to this or more is mostly used near 0, as that of seconds is


@cache
def fields_of(spec: type[Spec]) -> dict[str, Table]:
    """Give each field's JSON Schema, with `optional` in place of the choice of null."""
    fields, whole = {}, spec.model_json_schema(by_alias=False, ref_template="{model}")
    for name, schema in whole["properties"].items():
        kinds = schema.get("anyOf", [schema])
        named = whole["$defs"][kinds[0]["$ref"]] if "$ref" in kinds[0] else {}  # such as an enum
        notes = {"description": descriptions(spec).get(name), "optional": {"type": "null"} in kinds}
        fields[name] = named | notes | kinds[0] | schema
    return fields


def simple(field: Table) -> bool:
    return "enum" in field or field.get("type") in ("number", "integer", "boolean")


def controls(spec: Spec, units: Mapping[str, str], only: Collection[str] | None = None) -> Table:
    """Draw a control for each simple field, and return the values that were changed."""
    changes = {}
    for name, field in fields_of(type(spec)).items():
        if simple(field) and (only is None or name in only):
            old = getattr(spec, name)
            with imgui_ctx.push_id(name):
                new = control(name, field, old, units.get(name, ""))
            if new != old:
                changes[name] = new
    return changes


def control(name: str, field: Table, value: Any, unit: str = "") -> Any:
    """Draw a labelled control and return its value. Unticking an optional one gives None."""
    label, kind = spelled(name), field.get("type")
    left = imgui.get_cursor_pos_x() + LABELS * imgui.get_content_region_avail().x
    if kind == "boolean":
        changed, ticked = imgui.checkbox(label, bool(value))
        value = ticked if changed else value
    elif field.get("optional"):
        changed, ticked = imgui.checkbox(label, value is not None)
        value = (_first_value(field) if ticked else None) if changed else value
    else:
        imgui.align_text_to_frame_padding()
        imgui.text(label)
    if about := field.get("description"):
        imgui.set_item_tooltip(about[0].upper() + about[1:])
    if kind == "boolean" or value is None:
        return value
    imgui.same_line(left)
    imgui.set_next_item_width(-imgui.FLT_MIN)
    if choices := field.get("enum"):
        return choices[imgui.combo("##value", choices.index(value), [*map(spelled, choices)])[1]]
    return _number(field, value, unit)


def spelled(name: object) -> str:
    words = str(name).split("_")
    words[-1] = {"l": "L", "r": "R"}.get(words[-1], words[-1])
    return " ".join([words[0].capitalize(), *words[1:]])


def _bounds(field: Table) -> tuple[float, float]:
    limits = {"minimum": -math.inf, "maximum": math.inf} | field
    return limits["minimum"], limits["maximum"]


def _first_value(field: Table) -> Any:
    low, high = _bounds(field)
    return field["enum"][0] if "enum" in field else min(max(0, low), high)


def _number(field: Table, value: float, unit: str) -> float:
    low, high = _bounds(field)
    span = high - low
    if field["type"] == "integer" or 1000 <= span < math.inf:
        digits = 0
    else:
        digits = 1 if 20 < span < math.inf else 3 if unit == "s" or (low <= 0 and span <= 1) else 2
    text = f"%.{digits}f{' ' * (unit != '°')}{unit}".rstrip()
    if span == math.inf:
        changed, new = imgui.drag_float("##value", value, 0.005, format=text)
    else:
        changed, new = _slider(value, low, high, text, 10**-digits)
    if not changed or not math.isfinite(new):
        return value
    return min(max(round(new, digits), low), high)  # which also drops float32's error


def _slider(value: float, low: float, high: float, text: str, least: float) -> tuple[bool, float]:
    """Draw a slider that fills from 0 to the value, since a handle would cover the figures."""
    stretched = low == 0 and high >= LONG

    def share(of: float) -> float:
        if stretched:  # as ImGui has it
            return math.log(max(of, least) / least, high / least)
        return min(max((of - low) / (high - low), 0), 1)

    corner, pen = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
    width, height = imgui.calc_item_width(), imgui.get_frame_height()
    for ends, tint in (((0, 1), theme.CONTROL), (sorted(map(share, (0, value))), theme.CHOSEN)):
        first, last = ImVec2(ends[0] * width, 0), ImVec2(ends[1] * width, height)
        pen.add_rect_filled(corner + first, corner + last, imgui.get_color_u32(tint), 4)
    flags = imgui.SliderFlags_.logarithmic if stretched else 0
    with (
        imgui_ctx.push_style_color(imgui.Col_.frame_bg, theme.CLEAR),
        imgui_ctx.push_style_color(imgui.Col_.frame_bg_hovered, theme.SHEEN),
        imgui_ctx.push_style_color(imgui.Col_.frame_bg_active, theme.SHEEN),
    ):
        return imgui.slider_float("##value", value, low, high, text, flags)
