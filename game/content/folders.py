"""The user's own folders. DIVESIM_HOME, when set, replaces the platform's."""

import os
from pathlib import Path

import platformdirs

_APPLICATION = "divesim"


def user_content() -> Path:
    """Return the folder of the user's `dives`, `divers` and `pools`. It may not exist yet."""
    return (_home() or platformdirs.user_data_path(_APPLICATION, appauthor=False)) / "content"


def cache() -> Path:
    """Return the folder for results that can be computed again. It may not exist yet."""
    home = _home()
    return home / "cache" if home else platformdirs.user_cache_path(_APPLICATION, appauthor=False)


def settings() -> Path:
    """Return the folder for the window's settings. It may not exist yet."""
    home = _home()
    return (
        home / "settings" if home else platformdirs.user_config_path(_APPLICATION, appauthor=False)
    )


def _home() -> Path | None:
    home = os.environ.get("DIVESIM_HOME")
    return Path(home).expanduser().absolute() if home else None
