import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image


def rows_of(divesim, *options):
    done = divesim("study", "frequency", "--json", *options)
    assert done.status == 0, done.err
    rows = json.loads(done.out)
    return {key: np.array([row[key] for row in rows]) for key in rows[0]}


def test_the_model_is_within_two_percent_of_all_twelve_measurements(divesim):
    rows = rows_of(divesim)
    assert rows["position"] == pytest.approx(0.06 + 0.1 * np.arange(12))
    assert rows["frequency"] == pytest.approx(rows["measured"], rel=0.02)


def test_the_measurements_and_the_line_are_the_papers(divesim, shared):
    (paper,) = (shared / "papers").glob("000_*.txt")
    table = paper.read_text("utf-8").partition("Position x(m)")[2].splitlines()[1:13]
    measured, calculated, error = np.array([row.split("\t")[1:4] for row in table], float).T
    rows = rows_of(divesim)
    assert rows["measured"][1:] == pytest.approx(measured[1:])
    assert rows["measured"] == pytest.approx(calculated + error, abs=2e-4)
    assert rows["line"] == pytest.approx(calculated, abs=2e-4)


def test_the_frequencies_come_from_the_chosen_board(divesim):
    softer, stiffer = rows_of(divesim, "--fulcrum", 9), rows_of(divesim, "--pool", "default")
    assert (softer["frequency"] < rows_of(divesim)["frequency"]).all()
    assert (stiffer["frequency"] > 1.1 * stiffer["measured"]).all()


def test_a_csv_holds_the_table_that_is_printed(divesim, tmp_path):
    printed = divesim("study", "frequency", "-o", tmp_path / "f.CSV").out
    rows = list(csv.DictReader((tmp_path / "f.CSV").read_text().splitlines()))
    assert len(rows) == 12 and all(f"{float(row['frequency']):.4f}" in printed for row in rows)


def test_plots_are_written_with_labels(divesim, tmp_path):
    for name in ("f.png", "f.svg"):
        assert divesim("study", "frequency", "-o", tmp_path / name).status == 0
    with Image.open(tmp_path / "f.png") as picture:
        assert picture.format == "PNG"
    drawing = (tmp_path / "f.svg").read_text("utf-8")
    assert ElementTree.fromstring(drawing).tag.endswith("svg")
    assert "Natural frequency (Hz)" in drawing and "Back from the tip (m)" in drawing
