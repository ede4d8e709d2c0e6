"""The contexts that Windows gives."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.windows

CORE = "1"  # GL_CONTEXT_CORE_PROFILE_BIT
PROFILE = """
from divesim.engine.render.context import headless_context, window_context
from divesim.engine.window.create import create_window, fill_monitor, monitors
{}
    print(context.info["GL_CONTEXT_PROFILE_MASK"])
"""
OPENINGS = {
    "window": "window = create_window('', (64, 64), '')\nif context := window_context():",
    "monitor": "window = fill_monitor('', monitors('')[0])\nif context := window_context():",
    "headless": "with headless_context() as context:",
}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this choice to make")
@pytest.mark.parametrize("opening", OPENINGS)
def test_the_first_context_of_a_process_has_the_core_profile(opening):
    command = [sys.executable, "-c", PROFILE.format(OPENINGS[opening])]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert done.stdout.strip() == CORE, done.stderr
