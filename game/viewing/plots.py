"""Plots of a motion's quantities over time, in display units, and saving them as files."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import matrices
from divesim.engine.motion import Channel, Motion, Performer, kinematics
from divesim.engine.runtime.errors import BadInput, printable
from divesim.engine.runtime.files import replacing
from divesim.game.motion.origin import protect_inputs

MOST_DRAWN = 8  # lines in one plot of a picture


class Plot(NamedTuple):
    unit: str
    lines: dict[str, Floats]  # each has a value for each of the motion's frames


Plots = dict[str, Plot]  # by title


def plots_of(motion: Motion, performer: int = 0) -> Plots:
    """Return the plots derived from a performer's poses, then one for each recorded channel.

    A recorded channel replaces a derived plot of the same title.
    """
    one = motion.performers[performer]
    recorded = {
        re.sub(r"[\W_]+", " ", name).strip().capitalize(): _shown(channel)
        for name, channel in motion.channels_of(one).items()
    }
    return dict(_derived(motion.time, one)) | recorded


def _derived(time: Floats, performer: Performer) -> Iterator[tuple[str, Plot]]:
    yield "Height", Plot("m", {"mass centre": kinematics.mass_centre(performer)[:, 2]})
    trunk = kinematics.find(performer.skeleton, "chest") or 0
    somersault, twist = np.divide(kinematics.somersault_and_twist(performer, trunk), math.tau)
    turned = {"somersault": somersault, "twist": twist}
    yield "Rotation", Plot("turns", turned)
    rates = {label: kinematics.rate(time, values) for label, values in turned.items()}
    yield "Rotation rate", Plot("turns/s", rates)
    if performer.mass is not None and performer.inertia is not None:
        inertia, momentum = kinematics.inertia_and_momentum(time, performer)
        yield "Angular momentum", Plot("kg m²/s", dict(zip("xyz", momentum.T, strict=True)))
        axes = matrices(performer.orientation[:, trunk])
        _, across, along = np.einsum("fia,fij,fja->af", axes, inertia, axes)
        yield "Inertia", Plot("kg m²", {"somersault": across, "twist": along})
    bends = np.degrees(kinematics.bends(performer)).T
    yield "Joint angle", Plot("°", _labelled(performer.skeleton.names[1:], bends[1:]))


def _shown(channel: Channel) -> Plot:
    unit, values = channel.unit, channel.values
    if unit == "rad":
        unit, values = "°", np.degrees(values)
    return Plot(unit, _labelled(channel.columns, values.T))


def _labelled(names: Sequence[str], lines: Floats) -> dict[str, Floats]:
    """Label lines by name, numbering any name that a file repeats so that no line is lost."""
    counts = Counter(names)
    labels = (x if counts[x] == 1 else f"{x} ({at})" for at, x in enumerate(names, start=1))
    return dict(zip(labels, lines, strict=True))


def narrowed(plots: Plots, words: Sequence[str]) -> Plots:
    """Return the plots with only the lines that have one of these words in their labels."""
    kept: Plots = {}
    for title, (unit, lines) in plots.items():
        labels = [each for each in lines if any(word.lower() in each.lower() for word in words)]
        if labels:
            kept[title] = Plot(unit, {label: lines[label] for label in labels})
    found = [label.lower() for plot in kept.values() for label in plot.lines]
    if unused := [word for word in words if not any(word.lower() in each for each in found)]:
        raise BadInput(f"no line of these plots has {' or '.join(map(repr, unused))} in its name")
    return kept


def writer_for(path: Path) -> Callable[[Path, Motion, Plots], None]:
    writers = {".csv": _write_table, ".png": _write_picture, ".svg": _write_picture}
    if path.suffix.lower() not in writers:
        raise BadInput(f"cannot write {path}: plots are saved as {', '.join(writers)}")
    return writers[path.suffix.lower()]


def write_plots(path: Path, motion: Motion, plots: Plots) -> None:
    write = writer_for(path)
    if not plots:
        raise BadInput(f"cannot write {path}: no plot is chosen")
    protect_inputs(path, motion)
    with replacing(path) as temporary:
        write(temporary, motion, plots)


def _write_table(path: Path, motion: Motion, plots: Plots) -> None:
    headings, columns = ["Time (s)"], [motion.time]
    for title, plot in plots.items():
        for label, values in plot.lines.items():
            # Names come from users' files, and a spreadsheet must find no formula in them.
            headings.append(re.sub(r"[^\w :()/°.]", "_", f"{title}: {label} ({plot.unit})"))
            columns.append(values)
    with path.open("w", newline="", encoding="utf-8-sig") as file:  # Excel needs the mark for °
        csv.writer(file, lineterminator="\n").writerow(headings)
        np.savetxt(file, np.column_stack(columns), "%.8g", ",")


def _write_picture(path: Path, motion: Motion, plots: Plots) -> None:
    from matplotlib import rc_context  # imported late, as it takes half a second
    from matplotlib.figure import Figure

    across = 1 if len(plots) < 4 else 2
    down = math.ceil(len(plots) / across)
    with rc_context({"text.parse_math": False, "font.size": 9}):
        figure = Figure(figsize=(3 + 6 * across, 1 + 2.1 * down), dpi=120, layout="constrained")
        figure.suptitle(printable(motion.title), wrap=True)
        for at, (title, plot) in enumerate(plots.items(), start=1):
            axes = figure.add_subplot(down, across, at)
            lines = list(plot.lines.items())
            if len(lines) > MOST_DRAWN:
                title += f": the {MOST_DRAWN} of {len(lines)} that vary most"
                lines = sorted(lines, key=lambda line: -np.ptp(line[1]))[:MOST_DRAWN]
            drawn = [axes.plot(motion.time, values, linewidth=1.1)[0] for _, values in lines]
            labels = [printable(label)[:24] for label, _ in lines]
            axes.legend(drawn, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
            for event in motion.events:
                if event.kind in ("takeoff", "entry"):
                    axes.axvline(event.time, color="grey", linestyle=":")
            axes.set(title=title, xlabel="Time (s)", ylabel=printable(plot.unit), xmargin=0)
            axes.grid(alpha=0.3)
        figure.savefig(path)
