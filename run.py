"""Set up what is missing, then run DiveSim. Needs only Python's standard library.

python run.py        open the window on a dive or, with no display, film that dive
python run.py test   run the tests; further arguments go to pytest
python run.py ARGS   run `divesim ARGS`
"""

from __future__ import annotations  # so that an old Python gets as far as the version check

import ctypes.util
import hashlib
import importlib.util
import itertools
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "divesim-setup.txt"  # what was installed, or UNFINISHED while that goes on
UNFINISHED = "unfinished"

OLDEST_PYTHON = (3, 11)
FIRST_DIVE = "307C"
DRAWING_COMMANDS = {"view", "render", "show", "bench", "test"}

# These take minutes or hours to compile, with tools that few people have, so pip may not try.
# Small ones may be compiled: Linux on Arm lacks wheels only for moderngl and glcontext.
WHEELS_ONLY = (
    "av,contourpy,imgui-bundle,llvmlite,matplotlib,mujoco-core,numba,numpy,pillow,pydantic-core,"
    "rtoml,scipy,watchfiles"
)

# What Linux needs, and the packages that hold it for each of INSTALLERS in turn.
INSTALLERS = ("apt-get install -y --no-install-recommends", "dnf install -y", "pacman -S --needed")
LIBRARIES = {
    "EGL": ("libegl1 libgl1-mesa-dri", "mesa-libEGL mesa-dri-drivers", "mesa"),
    "GL": ("libgl1", "mesa-libGL", "libglvnd"),
    "GLU": ("libglu1-mesa", "mesa-libGLU", "glu"),
    "fontconfig": ("libfontconfig1", "fontconfig", "fontconfig"),
}
TEST_PROGRAMS = {
    "Xvfb": ("xvfb xauth", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    "xdotool": ("xdotool", "xdotool", "xdotool"),
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    """Standard output is kept for DiveSim's results."""
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def install_packages(purpose: str, packages: list[tuple[str, ...]]) -> bool:
    """Install as root on Debian and its kin. Anywhere else, print the command that would."""
    for installer, names in zip(INSTALLERS, zip(*packages, strict=True), strict=False):
        command = f"{installer} {' '.join(names)}".split()
        if not shutil.which(command[0]):
            continue
        apt, root = command[0] == "apt-get", os.geteuid() == 0
        if apt and root:
            say(f"Installing {purpose}.")
            succeeds("apt-get", "update", "-qq")  # one dead source need not stop the install
            if succeeds("env", "DEBIAN_FRONTEND=noninteractive", *command, "-qq"):
                return True
        sudo = "" if root else "sudo "
        update = f"{sudo}apt-get update && " if apt else ""
        say(f"To install {purpose}, run:\n    {update}{sudo}{' '.join(command)}")
        return False
    say(f"Install {purpose} with this system's package manager.")
    return False


def set_up_drawing(testing: bool) -> None:
    """Windows and macOS come with OpenGL. If it stays missing, DiveSim says so when it draws."""
    if sys.platform == "linux":
        missing = {n: p for n, p in LIBRARIES.items() if not ctypes.util.find_library(n)}
        missing |= {n: p for n, p in TEST_PROGRAMS.items() if testing and not shutil.which(n)}
        if missing:
            install_packages(", ".join(missing), list(missing.values()))


def create_environment() -> None:
    if not importlib.util.find_spec("ensurepip"):  # Debian ships it apart from Python
        package = f"python3.{sys.version_info.minor}-venv"
        if not install_packages("Python's venv module", [(package,)]):
            sys.exit("DiveSim needs that module to make its environment. Then run this again.")
    if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit(f"Could not make a Python environment in {VENV}.")


def lacking_wheel(log: str) -> str | None:
    """Name the library that has no wheel for this system, if pip's log shows that it failed so."""
    # pip ends with the same words when it cannot reach its index, so look at what came before.
    unmatched = re.search(r"No matching distribution found for ([\w.-]+)", log)
    if not unmatched or "Could not fetch URL" in log:
        return None
    name = re.sub(r"[-_.]+", "[-_.]", unmatched[1])
    unusable = rf"(No sources permitted|none of the wheel's tags).*/{name}-\d"
    return unmatched[1] if re.search(unusable, log, re.IGNORECASE) else None


def this_system() -> str:
    release = platform.mac_ver()[0]
    system = f"macOS {release}" if release else platform.system()
    return f"Python {platform.python_version()} on {system} ({platform.machine()})"


def pip_install(*what: str) -> str | None:
    """Install into the environment. Returns what to tell the user if that fails."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as printed:
        log = Path(folder, "pip.log")
        log.touch()
        pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        pip += ["--log", str(log), "--progress-bar", "off"]  # a log turns the bar on
        pip += ["--prefer-binary", "--only-binary", WHEELS_ONLY, *what]
        status = subprocess.call(pip, stdin=subprocess.DEVNULL, stdout=printed, stderr=printed)
        library = lacking_wheel(log.read_text("utf-8", "replace")) if status else None
        if library:
            return (
                f"DiveSim cannot be installed for {this_system()}, because the library "
                f"{library} has no ready-made build (wheel) for it."
            )
        printed.seek(0)
        sys.stderr.write(printed.read().decode(errors="replace"))
    return "The install failed; pip's reason is above. Run this again to retry." if status else None


def set_up_python(testing: bool) -> None:
    # An editable install points at this folder, so a moved checkout is installed again too.
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    extras = "[dev,cluster,gym]" if testing else ""
    installed = STAMP.read_text() if STAMP.exists() else ""
    if PYTHON.exists() and installed.startswith(project + extras):
        return

    say(f"Installing DiveSim and its libraries in {VENV}. The first time takes a few minutes.")
    if installed == UNFINISHED or not PYTHON.exists() or not succeeds(PYTHON, "-c", "import pip"):
        create_environment()
    STAMP.write_text(UNFINISHED)
    failure = pip_install("--editable", f"{ROOT}{extras}")
    if failure:
        STAMP.unlink()  # pip stopped by itself, so what it left is whole
        sys.exit(failure)
    STAMP.write_text(project + extras)


def unused_film() -> Path:
    names = (f"{FIRST_DIVE}{f'-{n}' if n > 1 else ''}.mp4" for n in itertools.count(1))
    return next(Path(name).absolute() for name in names if not os.path.lexists(name))


def hand_over(command: list[str]) -> int:
    """Ctrl-C and the exit status belong to the command from here on."""
    if os.name == "posix":
        os.execv(command[0], command)
    process = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return process.wait()


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            "DiveSim needs Python {}.{} or later, and this is {}.{}. ".format(
                *OLDEST_PYTHON, *sys.version_info[:2]
            )
            + "Get one from https://www.python.org/downloads/ and run this again with it."
        )
    testing = arguments[:1] == ["test"]
    if not arguments or arguments[0] in DRAWING_COMMANDS:
        set_up_drawing(testing)
    set_up_python(testing)

    if testing:
        os.chdir(ROOT)
        return hand_over([str(PYTHON), "-m", "pytest", *arguments[1:]])
    divesim = [str(PYTHON), "-P", "-m", "divesim"]  # -P: not a `divesim` in the working folder
    if arguments or sys.platform != "linux" or os.environ.get("DISPLAY"):
        return hand_over([*divesim, *arguments])

    film = unused_film()
    say("There is no display, so the dive is filmed instead.")
    status = subprocess.call([*divesim, "render", FIRST_DIVE, "-o", str(film)])
    if status == 0:
        print(f"Watch the dive in {film}")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"The set-up failed: {error}")
