"""What the window shows, and every way of changing that. It draws no panels."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

from divesim.engine.motion import Motion
from divesim.engine.render.renderer import Renderer
from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.jobs import Job, ThreadJob
from divesim.game.api.kinds import KINDS
from divesim.game.api.sources import DIVE, PLAYED, Request, motion_of
from divesim.game.athlete.body import forget_bodies
from divesim.game.athlete.surface import forget_skins
from divesim.game.dives.dive import Build
from divesim.game.dives.library import DEFAULT
from divesim.game.simulation.attempt import Setup
from divesim.game.simulation.record import sketch
from divesim.game.solver.cache import ready
from divesim.game.window.background import Background, composed, made_ready, solved_again
from divesim.game.window.open_content import Choice, Kind, OpenContent
from divesim.game.window.player import Player

SPARE_TIME = 0.008  # s of each frame, for marking a dive
COMING = "solve", "ghost"  # the purposes of tasks that load a new motion


class Selection(NamedTuple):
    """Something to show: the choice's dive or, if it has none, the request's file."""

    choice: Choice
    request: Request
    fresh: bool = False  # whether it plays from its start, or carries on from the present moment


class Viewer:
    """Shows a dive, which is `setup`, or else the file that its request names."""

    def __init__(self, request: Request) -> None:
        """Open the request, or raise Failure. Later errors are shown on screen."""
        self.background = Background()
        self.content = OpenContent(request.library)
        self._request = request
        self._stale = False  # whether `setup` has been edited since it was last run
        self.setup: Setup | None = None
        try:
            self.choice: Choice = {
                "diver": self.content.named("diver", request.diver or DEFAULT),
                "pool": self.content.named("pool", request.pool or DEFAULT),
            }
            self.choice |= self._played(request)
            if request.source is DIVE:
                self.choice["dive"] = self.content.dive(request)
                setup = _setup(self.choice)
                self.setup = replace(setup, dive=ready(setup.dive, setup.diver, setup.pool))
            motion = sketch(self.setup, swim=True) if self.setup else motion_of(request)
            self.player = Player(motion, self.setup)
        except BaseException:
            self.content.close()
            raise
        self._asked = self._shown  # which may still be being solved or opened
        self._reached = self.name  # the dive last asked for, which may have failed

    @property
    def name(self) -> str:
        return self.choice["dive"].name if self.setup else self._request.path.stem

    @property
    def faults(self) -> list[str]:
        return self.content.faults(self.choice)

    @property
    def busy(self) -> bool:
        """Whether a frame may differ from the last with no input."""
        return self._stale or (self.player.moving and not self._reading)

    @property
    def _shown(self) -> Selection:
        return Selection(self.choice, self._request)

    @property
    def _wanted(self) -> Selection:
        """The selection to which further changes apply: the one being loaded, or else shown."""
        return self._asked if "solve" in self.background.tasks else self._shown

    @property
    def _reading(self) -> bool:
        """Whether a thread is loading a motion.

        The picture then holds still, as drawing would make that thread ten times slower.
        """
        tasks = self.background.tasks
        return any(isinstance(tasks[each].job, ThreadJob) for each in tasks.keys() & COMING)

    def update(self, seconds: float) -> None:
        self.background.update()
        with self.background.reporting():
            if self.content.poll():
                self._reload()
            if self.setup and self._stale:
                self._run(self.setup)
        self.player.advance(0 if self._reading else seconds)

    def draw(self, renderer: Renderer) -> None:
        """Draw the player. While a slider moves, do not wait for the water, which would lag."""
        self.player.draw(renderer, 0 if self._stale else None)

    def work_ahead(self) -> None:
        """Use the time after a frame: first for the marks, then for water that a seek may need."""
        if self._stale or self._reading:
            return
        if self.player.scoring:
            self.player.work_on_marks(SPARE_TIME)
        else:
            self.player.work_ahead()

    def open(self, path: Path, as_ghost: bool = False) -> None:
        """Open a file of motion, or a content file of any kind."""
        with self.background.reporting():
            request = Request(str(path), content=self._request.content)
            if request.source is not DIVE:
                self._fetch(Selection(_common(self.choice), request, fresh=True), as_ghost)
                return
            kind = path.suffix.lower() == ".toml" and self.content.library.kind_of(path, KINDS).kind
            if kind not in get_args(Kind):
                raise BadInput(f"cannot open {path}: it is no motion, dive, diver or pool")
            self.choose(cast(Kind, kind), str(path), as_ghost)

    def choose(self, kind: Kind, what: str | Request, as_ghost: bool = False) -> None:
        with self.background.reporting():
            if kind in PLAYED:
                request = Request(str(what), content=self._request.content)
                self._fetch(Selection(_common(self.choice), request, fresh=True))
                return
            content = self.content
            item = content.dive(what) if isinstance(what, Request) else content.named(kind, what)
            choice, request, fresh = self._shown if as_ghost else self._wanted
            if kind == "dive":
                choice, fresh = _common(choice), True
            elif "dive" not in choice:
                option: dict[str, Any] = {kind: what}
                request = replace(request, **option)
            self._fetch(Selection(choice | {kind: item}, request, fresh), as_ghost)

    def step_through_dives(self, step: int) -> None:
        """Choose the next or previous dive.

        One that fails is reported, and is then stepped past.
        """
        headings = self.content.library.headings()
        names, index = list(headings), -(step > 0)
        if self._reached in headings:
            index = names.index(self._reached)
        elif self.setup:  # a dive that is in no content folder
            ranks = (each.rank() for each in headings.values())
            index += sum(rank < self.setup.dive.rank() for rank in ranks)
        self._reached = names[(index + step) % len(names)]
        self.choose("dive", f"{self._reached}.toml")

    def edit(self, kind: Kind, value: Any) -> None:
        """Change the dive, diver or pool, and rerun the present technique without solving."""
        assert self.setup
        setup, solved = self.setup, self.setup.dive.solved_for
        if kind == "dive" and solved and value.states != setup.dive.states:
            # Now meant for this diver, so the solver must not replace it when it is next opened.
            build = Build.of(setup.diver, value.place, setup.pool, solved.fulcrum)
            value = value.model_copy(update={"solved_for": build})
        if kind == "diver":  # or one drag of a slider would leave dozens of them behind
            forget_bodies()
            forget_skins()
        self.background.cancel("solve")
        self.choice[kind].draft = value
        self.setup, self._stale = replace(setup, **{kind: value}), True

    def revert(self, *kinds: Kind) -> None:
        for kind in kinds:
            self.choice[kind].draft = None
        with self.background.reporting():
            self._fetch(self._shown)

    def solve_again(self) -> None:
        assert self.setup

        def adopt(setup: Setup) -> None:
            self.edit("dive", setup.dive)
            self.background.say("Solved")

        self._asked = self._shown
        job = Job(partial(solved_again, self.setup))
        self.background.start("solve", f"Solving {_title(self.setup)}", job, adopt)

    def save(self, kind: Kind, name: str, overwrite: bool = False) -> None:
        """Save an item. Raises `Exists` rather than replace a file unasked, or else Failure."""
        item = self.choice[kind]
        saved = self.content.save(item, getattr(self.setup, kind), name, overwrite)
        for choice in (self.choice, self._asked.choice):
            if choice.get(kind) is item:
                choice[kind] = saved
        self.background.say(f"Saved {saved.source}")

    def close(self) -> None:
        for part in (self.background, self.content, self.player):
            part.close()

    def _fetch(self, selection: Selection, as_ghost: bool = False) -> None:
        if "dive" in selection.choice:
            self._fetch_dive(selection, as_ghost)
        else:
            self._fetch_file(selection, as_ghost)

    def _fetch_dive(self, selection: Selection, as_ghost: bool) -> None:
        """Show a dive: at once if it has a technique for this diver, or else once it is solved."""

        def show(setup: Setup) -> None:
            self._run(setup, selection.fresh)
            self.choice = selection.choice

        def set_ghost(setup: Setup) -> None:
            self.player.set_ghost(sketch(setup, swim=True))

        if not as_ghost:
            self._asked, self._reached = selection, selection.choice["dive"].name
        purpose, then = ("ghost", set_ghost) if as_ghost else ("solve", show)
        self.background.cancel(purpose)
        setup = _setup(selection.choice)
        if setup.dive.suits(setup.diver, setup.pool):
            then(setup)
        else:
            label = f"Solving {_title(setup)}"
            self.background.start(purpose, label, Job(partial(made_ready, setup)), then)

    def _fetch_file(self, selection: Selection, as_ghost: bool) -> None:
        """Load a motion in the background, as a long file or a large chart takes seconds."""
        request = replace(
            selection.request
        )  # a copy, which lists the content afresh and for itself
        choice = selection.choice | self._played(request)

        def show(motion: Motion) -> None:
            self.player.load(motion, selection.fresh)
            self.choice, self._request, self.background.trouble = choice, request, ""
            self.setup, self._stale = None, False

        if not as_ghost:
            self._asked = selection._replace(choice=choice)
        if "chart" in choice and choice["chart"].value.pool:  # its dives each need a world
            job: Job | ThreadJob = Job(partial(composed, replace(request)))
        else:
            job = ThreadJob(partial(motion_of, request))
        purpose, then = ("ghost", self.player.set_ghost) if as_ghost else ("solve", show)
        self.background.start(purpose, f"Opening {request.path.stem}", job, then)

    def _run(self, setup: Setup, fresh: bool = False) -> None:
        self._stale = False
        # The fulcrum is fixed here, or a change of diver or board would move it too.
        dive = setup.dive
        fulcrum = dive.fulcrum or (dive.solved_for and dive.solved_for.fulcrum)
        fixed = replace(setup, dive=dive.model_copy(update={"fulcrum": fulcrum}))
        self.player.make_room()
        self.player.load(sketch(fixed, swim=True), fresh, fixed)
        self.setup, self.background.trouble = setup, ""

    def _played(self, request: Request) -> Choice:
        """Return a request's chart or scene as an item, so that it reruns when its file changes."""
        kinds = (cast(Kind, kind) for kind in PLAYED if PLAYED[kind] is request.source)
        return {kind: self.content.named(kind, request.name) for kind in kinds}

    def _reload(self) -> None:
        wanted = self._wanted
        if not (changed := self.content.reload([*self.choice.values(), *wanted.choice.values()])):
            return
        self.background.say(f"Reloaded {', '.join(item.name for item in changed)}")
        self._fetch(wanted)
        waiting = "solve" in self.background.tasks
        if self.setup and waiting and any(item in changed for item in self.choice.values()):
            filed = _setup(self.choice)  # meanwhile, with the technique that there is
            self._run(filed if filed.dive.states else replace(filed, dive=self.setup.dive))


def _common(choice: Choice) -> Choice:
    """Return the diver and the pool, which carry over from one motion to the next."""
    return {kind: choice[kind] for kind in ("diver", "pool")}


def _setup(choice: Choice) -> Setup:
    diver = choice["diver"]
    return Setup(choice["dive"].value, diver.value, diver.name, choice["pool"].value)


def _title(setup: Setup) -> str:
    return f"{setup.dive.number} from {setup.dive.place}"
