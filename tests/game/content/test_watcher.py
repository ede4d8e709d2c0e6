import shutil
import time

import pytest

from divesim.game.api.kinds import KINDS
from divesim.game.content.folders import user_content
from divesim.game.content.watcher import Live, Watcher

JUNIOR = 'extends = "woman"\nmass = {}\n'


@pytest.fixture
def watcher(library):
    with Watcher(library, KINDS) as watcher:
        yield watcher


def wait_for(watcher, path):
    deadline = time.monotonic() + 10
    while path not in watcher.poll():
        assert time.monotonic() < deadline, f"no change of {path} was reported"
        time.sleep(0.01)


def test_a_broken_save_keeps_the_last_good_version_until_it_is_mended(put, library, watcher):
    path = put("divers/junior", JUNIOR.format(50))
    wait_for(watcher, path)
    junior = Live(lambda: library.diver("junior"))

    wait_for(watcher, put("divers/junior", JUNIOR.format("51,5")))
    assert not junior.reload() and junior.value.mass == 50
    assert junior.error.startswith(f"{path}:2: mass:") and watcher.errors == [junior.error]

    put("divers/.junior-temporary", JUNIOR.format(52)).replace(path)  # as editors save
    wait_for(watcher, path)
    assert junior.reload() and junior.value.mass == 52
    assert not junior.error and not watcher.errors and not junior.reload()


def test_a_folder_is_watched_when_it_appears_and_when_it_is_made_again(put, library, watcher):
    put("divers/heir", 'extends = "woman"')
    heir = Live(lambda: library.diver("heir"))
    for mass in 50, 51, 52, 53:
        if mass == 52:
            shutil.rmtree(user_content())
        path = put("divers/woman", JUNIOR.format(mass), user_content())
        while heir.value.mass != mass:
            wait_for(watcher, path)
            heir.reload()
    path.unlink()
    wait_for(watcher, path)
    assert heir.reload() and heir.value.mass == 55


def test_a_file_opened_by_its_path_is_watched(put, library, watcher, tmp_path):
    path = put("loose", JUNIOR.format(50), tmp_path)
    loose = Live(lambda: library.diver(path))
    wait_for(watcher, put("loose", JUNIOR.format(51), tmp_path))
    assert loose.reload() and loose.value.mass == 51
