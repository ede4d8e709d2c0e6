"""The panel on the left: dives, divers, pools, charts and scenes, and a search through them."""

from collections import Counter

from imgui_bundle import ImVec2, imgui, imgui_ctx

from divesim.game.window import search, theme, widgets
from divesim.game.window.open_content import Kind
from divesim.game.window.search import Row
from divesim.game.window.ui_state import UiState
from divesim.game.window.widgets import Box, icon, printable

WIDTH, ROW = 320, 36
TABS: tuple[tuple[Kind, ...], ...] = (("dive", "diver", "pool"), ("chart", "scene"))


class Browser:
    def __init__(self, ui: UiState) -> None:
        self._ui = ui
        self._query = ""
        self._kind: Kind = "dive"
        self._cursor = 0  # the row that Enter chooses
        self._revision = 0  # the library's, when it was last listed
        self._catalogue: list[Row] = []
        self._found: list[Row] = []

    def draw(self, box: Box) -> None:
        library = self._ui.viewer.content.library
        if self._revision != library.revision:
            self._revision, self._catalogue = library.revision, search.catalogue(library)
            self._search(self._query)
        with widgets.docked("browser", box, widgets.UNSCROLLED):
            query, step = self._query, self._search_field()
            typing, entered = imgui.is_item_active(), widgets.entered()
            self._tabs()
            rows = [row for row in self._found if row.kind == self._kind]
            self._cursor = max(min(self._cursor + step, len(rows) - 1), 0)
            if entered and rows:
                self._ui.viewer.choose(self._kind, rows[self._cursor].what)
            with imgui_ctx.begin_child(self._kind):
                self._list(rows, typing, scroll=bool(step) or query != self._query)

    def _search(self, query: str) -> None:
        self._query, self._cursor = query, 0
        self._found = search.matching(self._catalogue, query)
        if self._found and all(row.kind != self._kind for row in self._found):
            self._kind = self._found[0].kind

    def _search_field(self) -> int:
        """Draw the search field, and return the rows by which Up and Down move the cursor."""
        if self._ui.searching:
            self._ui.searching = False
            self._search("")
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-imgui.FLT_MIN)
        hint = f"{icon('magnifying_glass')}  Search, or type a dive number"
        changed, query = imgui.input_text_with_hint("##search", hint, self._query)
        if changed:
            self._search(query)
        down, up = map(imgui.is_key_pressed, (imgui.Key.down_arrow, imgui.Key.up_arrow))
        return down - up

    def _tabs(self) -> None:
        counts = Counter(row.kind for row in self._found)
        for row in TABS:
            labels = {kind: f"{kind.capitalize()}s  {counts[kind]}" for kind in row}
            self._kind = widgets.tabs(labels, self._kind)

    def _list(self, rows: list[Row], typing: bool, scroll: bool) -> None:
        chosen = self._ui.viewer.choice.get(self._kind)
        present = next((row for row in rows if chosen and row.name == chosen.name), None)
        if not rows:
            widgets.note(search.why_nothing(self._query))
        elif scroll or (imgui.is_window_appearing() and present and not self._query):
            index = rows.index(present) if present and not scroll else self._cursor
            pitch = ROW + imgui.get_style().item_spacing.y
            imgui.set_scroll_y(index * pitch - imgui.get_window_height() / 2)
        lit = rows[self._cursor] if rows and typing and (self._query or self._cursor) else present
        for row in widgets.visible(rows):
            with imgui_ctx.push_id(printable(row.name)):
                self._row(row, row is lit)

    def _row(self, row: Row, lit: bool) -> None:
        """Draw one row. Its right end is the button that shows it as a ghost."""
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        clicked = imgui.selectable("##row", lit, 0, ImVec2(0, ROW))[0]
        offered = imgui.is_item_hovered() and row.kind in ("dive", "diver")
        as_ghost = offered and imgui.get_mouse_pos().x > corner.x + width - ROW
        if clicked:
            self._ui.viewer.choose(row.kind, row.what, as_ghost)
        pen, ink = imgui.get_window_draw_list(), imgui.get_color_u32
        title, detail = printable(row.title), printable(row.detail)
        pen.add_text(theme.bold(), theme.BODY, corner + ImVec2(6, 1), ink(theme.TEXT), title)
        tint = theme.TEXT if lit else theme.DIM
        pen.add_text(imgui.get_font(), theme.SMALL, corner + ImVec2(6, 20), ink(tint), detail)
        if offered:
            tint = theme.ACCENT if as_ghost else theme.DIM
            pen.add_text(corner + ImVec2(width - 22, 2), ink(tint), icon("ghost"))
        if as_ghost:
            imgui.set_tooltip("Show as a ghost, aligned at take-off")
