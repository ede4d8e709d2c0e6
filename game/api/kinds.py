"""The kinds of content. A new kind is one entry here, with a file in `content/starters`."""

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.choreography.chart import Chart
from divesim.game.choreography.clip import Clip
from divesim.game.content.spec import Kind
from divesim.game.crash.scene import Scene
from divesim.game.dives.dive import Dive
from divesim.game.show.spec import Show

KINDS: tuple[Kind, ...] = (Dive, Diver, Pool, Show, Chart, Clip, Scene)


def kind_named(word: str) -> Kind:
    """Find a kind by its name, in the singular or the plural."""
    kinds = {each.kind: each for each in KINDS}
    if kind := kinds.get(word.lower().removesuffix("s")):
        return kind
    raise BadInput(f"there is no content of the kind {word[:40]!r}; choose from {', '.join(kinds)}")
