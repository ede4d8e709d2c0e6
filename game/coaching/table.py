"""A study's results, as text, CSV or a plot."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from divesim.engine.runtime.errors import BadInput


@dataclass(frozen=True)
class Column:
    key: str  # in JSON and CSV
    label: str
    unit: str = ""
    format: str = "g"
    panel: str | None = None  # the plot that it is drawn in
    style: str = "o-"  # Matplotlib's

    def heading(self, words: str) -> str:
        return f"{words} ({self.unit})" if self.unit else words


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[Column, ...]  # the first is the one that was varied
    rows: list[dict[str, Any]]
    notes: list[str]
    curves: "Table | None" = None  # if given, it is saved to a file instead of this table

    def __str__(self) -> str:
        columns = [
            [
                column.label,
                column.unit,
                *(f"{row[column.key]:{column.format}}" for row in self.rows),
            ]
            for column in self.columns
        ]
        padded = [[cell.rjust(max(map(len, cells))) for cell in cells] for cells in columns]
        lines = ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
        return "\n".join([self.title, "", *lines, "", *self.notes])


def writer_for(path: Path) -> Callable[[Table, Path], None]:
    writers = {".csv": _write_csv, ".png": _write_plot, ".svg": _write_plot}
    if path.suffix.lower() not in writers:
        raise BadInput(f"cannot write {path}: a study is saved as .csv, .png or .svg")
    return writers[path.suffix.lower()]


def _write_csv(table: Table, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, [column.key for column in table.columns])
        writer.writeheader()
        writer.writerows(table.rows)


def _write_plot(table: Table, path: Path) -> None:
    from matplotlib.figure import Figure  # imported late, as it takes half a second

    varied = table.columns[0]
    names = list(dict.fromkeys(column.panel for column in table.columns if column.panel))
    figure = Figure(figsize=(9, 6.5), dpi=120, layout="constrained")
    figure.suptitle(table.title, parse_math=False, wrap=True)
    figure.supxlabel("\n".join(table.notes), fontsize="small")
    across = min(len(names), 2)
    panels = figure.subplots(len(names) // across, across, squeeze=False).flat
    places = [row[varied.key] for row in table.rows]
    for name, axes in zip(names, panels, strict=True):
        drawn = [column for column in table.columns if column.panel == name]
        for column in drawn:
            values = [row[column.key] for row in table.rows]
            axes.plot(places, values, column.style, label=column.label)
        axes.set(xlabel=varied.heading(varied.label), ylabel=drawn[0].heading(name))
        axes.grid(alpha=0.3)
        if len(drawn) > 1:
            axes.legend()
    figure.savefig(path)
