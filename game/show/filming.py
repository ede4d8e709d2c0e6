"""A show as an MP4 with its sound, made with no display."""

from collections.abc import Callable, Iterator
from pathlib import Path

from divesim.engine.media import video
from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.files import replacing
from divesim.engine.scene import Pixels
from divesim.game.show.broadcast import Broadcast
from divesim.game.show.programme import Programme
from divesim.game.show.record import Record


def film(
    programme: Programme,
    output: Path,
    size: tuple[int, int],
    rate: int,
    quality: Quality,
    rounds: int | None,
    mute: bool,
    progress: Callable[[float], None],
) -> None:
    """Film a show: with no `rounds`, all of it once. The saved standings are left alone."""
    record = Record()
    dives = programme.after_rounds(0, rounds) if rounds else len(programme.turns)
    with replacing(output) as path, headless_context() as context:
        renderer = Renderer(context, size, quality)
        with Broadcast(programme, renderer, record, dives) as broadcast:
            broadcast.mixer.muted = mute

            def frames() -> Iterator[Pixels]:
                while not broadcast.over:
                    broadcast.frame(1 / rate)
                    if broadcast.presenter.scene:
                        yield renderer.read()
                    progress((record.played - 0.5 * (not record.tries)) / dives)
                if broadcast.skipped == dives:
                    raise Failure("every dive failed, so there is nothing to film")

            video.write_mp4(path, frames(), rate, broadcast.mixer.render)
