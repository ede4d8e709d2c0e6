from pathlib import Path

import numpy as np
import pytest

from divesim.engine.formats.digits import printed
from divesim.engine.runtime.errors import BadInput


@pytest.mark.parametrize("decimals", [4, 7, 9])
def test_numbers_of_any_size_are_written_as_python_rounds_them(decimals):
    random = np.random.default_rng(0)
    values = random.uniform(-1, 1, 3000) * 10.0 ** random.integers(-12, 18, 3000)
    words = printed(values[:, None], (" ",), decimals).split()
    assert list(map(float, words)) == [float(f"{value:.{decimals}f}") for value in values]


def test_a_number_is_as_short_as_it_can_be():
    rows = np.array([[-0.0, -0.00004, 0.99996], [100, -9.99999, 0.0301]])
    assert printed(rows, (",Zoë %d,", "", "\n"), 4) == "0,Zoë %d,01\n100,Zoë %d,-100.0301\n"


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e18])
def test_what_no_reader_could_use_is_refused(value):
    with pytest.raises(BadInput, match="cannot write a number"):
        printed(np.array([[value]]), ("\n",), 4)


@pytest.mark.parametrize("name", ["a.csv", "a.bvh", "a.wrl", "calspan.csv", "ucin.csv"])
def test_a_file_written_in_many_blocks_is_the_same(divesim, tmp_path, monkeypatch, name):
    recording = Path(__file__).parents[2] / "game" / "formats" / "version-1.motion"
    path = tmp_path / name
    layout = () if path.stem == "a" else ("--to-layout", path.stem)
    files = []
    for block in (10**9, 1):
        monkeypatch.setattr("divesim.engine.formats.digits.BLOCK", block)
        assert divesim("export", recording, "-o", path, *layout).status == 0
        files.append(path.read_bytes())
    assert files[0] == files[1]
