"""Solving a list of dives, here or on a Dask cluster, and saving each result as it comes."""

import filecmp
import hashlib
import itertools
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from divesim.engine.runtime.errors import BadInput, Failure
from divesim.engine.runtime.files import replacing
from divesim.engine.runtime.progress import progress_bar
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.content.reader import read, read_text
from divesim.game.dives.dive import Build, Dive
from divesim.game.dives.writer import dive_text, file_name
from divesim.game.solver.cache import learn
from divesim.game.solver.solve import Solution

log = logging.getLogger(__name__)

CONNECT_TIMEOUT = 10  # s


@dataclass(frozen=True)
class Batch:
    """A batch of solves: the settings that they share, and the folder that their files go to."""

    diver: Diver
    pool: Pool
    folder: Path
    seed: int = 0
    effort: int = 1
    scheduler: str | None = None  # the address of a Dask cluster
    known: tuple[Dive, ...] | None = None  # to start from; None for the shipped dives

    def run(self, dives: Sequence[Dive], resume: bool) -> Iterator[Solution]:
        """Yield results as they finish. With `resume`, those of an earlier run come first."""
        left = []
        for dive in dives:
            if resume and (earlier := self._earlier(dive)):
                yield earlier
            else:
                left.append(dive)
        solve = self._solve_on_cluster if self.scheduler and left else self._solve_locally
        for solution in solve(left):
            if not solution.reason:
                self._save(solution.dive)
            elif resume:
                self._save_refusal(solution.dive, solution.reason)
            yield solution

    def path(self, dive: Dive) -> Path:
        """Return the file for a dive. A standing and a running version never replace each other."""
        path = self.folder / file_name(dive)
        with suppress(BadInput):
            if dive.approach and read(path, Dive).runs != dive.runs:
                return path.with_stem(f"{path.stem}-{dive.approach_used}")
        return path

    @property
    def _settings(self) -> tuple[Diver, Pool, int, int, tuple[Dive, ...] | None]:
        return self.diver, self.pool, self.seed, self.effort, self.known

    def _solve_locally(self, dives: Sequence[Dive]) -> Iterator[Solution]:
        for count, dive in enumerate(dives, 1):
            with progress_bar(f"{count}/{len(dives)} {dive.number} from {dive.place}") as show:
                solution = learn(dive, *self._settings, show)
            yield solution

    def _solve_on_cluster(self, dives: Sequence[Dive]) -> Iterator[Solution]:
        """Solve on the cluster, which gives a lost worker's dives to the others."""
        scheduler = self.scheduler
        try:
            from distributed import Client, as_completed
        except ImportError:
            raise BadInput("--scheduler needs Dask: install DiveSim's `cluster` extra") from None
        try:
            client = Client(scheduler, timeout=CONNECT_TIMEOUT)
        except (OSError, ValueError) as error:
            raise BadInput(f"no Dask scheduler answers at {scheduler}: {error}") from None
        with client, progress_bar(f"{len(dives)} dives on {scheduler}") as show:
            tasks = [client.submit(learn, dive, *self._settings) for dive in dives]
            for count, task in enumerate(as_completed(tasks), 1):
                if task.status != "finished":
                    raise Failure(f"the cluster lost a dive ({task.status}); run again to resume")
                show(count / len(dives))
                yield task.result()

    def _earlier(self, dive: Dive) -> Solution | None:
        """Return an earlier run's result for a dive, or None if no run reached it."""
        return self._solved(dive) or self._refused(dive)

    def _solved(self, dive: Dive) -> Solution | None:
        with suppress(BadInput):
            saved = read(self.path(dive), Dive)
            same = (saved.number, saved.place) == (dive.number, dive.place)
            if same and saved.suits(self.diver, self.pool):
                return Solution(saved, 0, 0.0)
        return None

    def _refused(self, dive: Dive) -> Solution | None:
        with suppress(BadInput):
            return Solution(dive, 0, 0.0, read_text(self._refusal_path(dive)))
        return None

    def _save(self, dive: Dive) -> None:
        path = self.path(dive)
        with replacing(path) as temporary:
            temporary.write_text(dive_text(dive), "utf-8")
            if path.exists() and not filecmp.cmp(path, temporary, shallow=False):
                _keep_copy(path)

    def _save_refusal(self, dive: Dive, reason: str) -> None:
        with replacing(self._refusal_path(dive)) as temporary:
            temporary.write_text(reason, "utf-8")

    def _refusal_path(self, dive: Dive) -> Path:
        """Return the file for a dive's refusal, named by a hash of all that it depended on."""
        build = Build.of(self.diver, dive.place, self.pool, dive.fulcrum).model_dump_json()
        facts = f"{build} {dive.runs} {self.seed} {self.effort} {self.known and len(self.known)}"
        key = hashlib.sha256(facts.encode()).hexdigest()[:16]
        return self.folder / "refused" / f"{dive.number}-{dive.place}-{key}.txt"


def _keep_copy(path: Path) -> None:
    """Back up a file that is about to be replaced, since it may hold someone's own edits."""
    copies = (path.with_name(f"{path.name}.{count}.bak") for count in itertools.count(1))
    copy = shutil.copy2(path, next(copy for copy in copies if not copy.exists()))
    log.warning("the earlier %s is kept as %s", path.name, copy)
