import os
import subprocess
import sys
from pathlib import Path

import pytest

FILES = {
    "sizes": "SIZE = 2",
    "inner": "from divesim.engine.runtime.kernels import kernel\n@kernel\ndef inner(): return 10",
    "outer": "from divesim.engine.runtime.kernels import kernel\n"
    "from inner import inner\nfrom sizes import SIZE\n"
    "@kernel\ndef outer(): return inner() * SIZE",
}
RUN = "from outer import outer; print(outer(), len(outer.stats.cache_hits))"


@pytest.fixture
def result_and_hits(tmp_path):
    def run(**changed):
        for name, text in changed.items():
            (tmp_path / f"{name}.py").write_text(text)
        paths = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
        paths.pop("NUMBA_CACHE_DIR", None)
        output = subprocess.check_output([sys.executable, "-Bc", RUN], cwd=tmp_path, env=paths)
        return [int(word) for word in output.split()]

    return run


def test_a_kernel_is_compiled_again_only_when_what_it_imports_has_changed(result_and_hits):
    assert result_and_hits(**FILES) == [20, 0]
    assert result_and_hits() == [20, 1]
    assert result_and_hits(sizes="SIZE = 3") == [30, 0]
    assert result_and_hits(inner=FILES["inner"].replace("10", "11")) == [33, 0]


def test_a_run_that_stops_between_the_index_and_the_code_revives_no_old_kernel(
    result_and_hits, tmp_path
):
    result_and_hits(**FILES)
    old = {path: path.read_bytes() for path in tmp_path.rglob("*.nbc")}
    result_and_hits(sizes="SIZE = 3")
    for path in list(tmp_path.rglob("*.nbc")):
        path.unlink()
    for path, code in old.items():
        path.write_bytes(code)
    assert old and result_and_hits() == [30, 0]
