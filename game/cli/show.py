"""The `show` command, for events."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from divesim.engine.render.quality import Quality
from divesim.engine.runtime.errors import BadInput, Failure, printable
from divesim.engine.runtime.files import guarding, note_input
from divesim.game.api.sources import library_of
from divesim.game.cli.options import Content, Level, size_of

FILM, WINDOW = "1920x1080", "1280x720"
RATE = 30  # a film's frames a second
SMALLEST = (160, 90)  # pixels of a window
_PLAYING = ("--rounds", "--quality", "--mute")
# For each way to run a show, the options that it takes besides --seed, --pool and --content.
TAKEN = {
    "film": (*_PLAYING, "-o", "--size", "--rate"),
    "window": (*_PLAYING, "--monitor", "--fresh", "--windowed", "--size"),
    "full_screen": (*_PLAYING, "--monitor", "--fresh"),
    "check": (),
}
WORDS = {"film": "a film", "window": "a window", "full_screen": "full screen", "check": "--check"}


def show(
    name: Annotated[str, Argument(metavar="SHOW", help="See `divesim list shows`.")] = "highlights",
    rounds: Annotated[
        int | None,
        Option(min=1, max=1_000_000, metavar="N", help="[default: for ever; a film has each once]"),
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="Film it as an .mp4.")
    ] = None,
    size: Annotated[str | None, Option(help=f"Of a film [default: {FILM}] or a window.")] = None,
    rate: Annotated[
        int | None,
        Option(min=1, max=60, metavar="N", help=f"A film's frames a second. [default: {RATE}]"),
    ] = None,
    monitor: Annotated[
        int | None, Option(min=1, metavar="N", help="[default: 1, the main one]")
    ] = None,
    windowed: Annotated[bool, Option("--windowed", help="In a window, to try it out.")] = False,
    mute: Annotated[bool, Option("--mute", help="With no sound.")] = False,
    fresh: Annotated[bool, Option("--fresh", help="Clear the standings and best scores.")] = False,
    check: Annotated[bool, Option("--check", help="Only check it, and solve its dives.")] = False,
    seed: Annotated[int | None, Option(metavar="N", help="Another gives other winners.")] = None,
    pool: Annotated[str | None, Option(metavar="NAME", help="[default: the show's]")] = None,
    quality: Level = None,
    content: Content = None,
) -> None:
    """Run a show full screen, unattended, or film it. Ctrl+Shift+Q quits."""
    given = {"-o": output, "--size": size, "--rate": rate, "--rounds": rounds, "--mute": mute}
    given |= {"--monitor": monitor, "--windowed": windowed, "--fresh": fresh, "--quality": quality}
    way = "check" if check else "film" if output else "window" if windowed else "full_screen"
    for option, value in given.items():
        if value and option not in TAKEN[way]:
            others = " or ".join(WORDS[each] for each in TAKEN if option in TAKEN[each])
            raise BadInput(f"{option} is for {others}, not for {WORDS[way]}")
    pixels = size_of(size or (FILM if output else WINDOW))

    from divesim.game.show.spec import Show

    library = library_of(content)
    path = library.file(Show, name)
    if not (output or check):
        from divesim.game.show.supervisor import ShowOptions, supervise

        if pixels[0] < SMALLEST[0] or pixels[1] < SMALLEST[1]:
            raise BadInput(f"a window's --size is at least {SMALLEST[0]}x{SMALLEST[1]}")
        window = pixels if windowed else None
        supervise(
            ShowOptions(
                name, content, pool, seed, rounds, quality, monitor or 1, window, mute, fresh
            )
        )
        return
    if output and output.suffix.lower() != ".mp4":
        raise BadInput(f"cannot film a show as {output}: the name must end in .mp4")

    from divesim.engine.runtime.progress import progress_bar
    from divesim.game.motion.origin import failures_of
    from divesim.game.rendering import film
    from divesim.game.show import filming
    from divesim.game.show.programme import prepare

    if output:
        film.check(output, pixels, None, None)
    with guarding(output):
        spec = library.one(Show, path)
        for named in filter(None, (spec.logo, *spec.fonts)):  # which Pillow opens by itself
            if file := library.beside(Show, path, named):
                note_input(file)
        programme = prepare(library, name, pool, seed, visitors=not output)
        if output:
            with progress_bar(f"Filming {output.name}") as progress:
                level = quality or Quality.MEDIUM
                filming.film(programme, output, pixels, rate or RATE, level, rounds, mute, progress)
    turns = programme.turns[: programme.after_rounds(0, rounds) if rounds else None]
    failures = [f"{turn.name}: {each}" for turn in turns for each in failures_of(turn.guide)]
    if programme.left_out:
        failures.append(
            f"{programme.left_out} of its dives {'would be' if check else 'were'} left out"
        )
    if failures:
        raise Failure("\n".join(failures))
    if check:
        print(f"{printable(programme.show.title)}: every dive is ready")


COMMANDS = (show,)
