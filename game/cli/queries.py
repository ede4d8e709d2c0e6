"""The commands that look things up."""

import sys
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

from divesim.engine.runtime.errors import BadInput, printable
from divesim.game.api.sources import library_of
from divesim.game.apparatus.place import Place
from divesim.game.cli.options import KIND_NAMES, Content, DiveName, From, Json, print_json
from divesim.game.cli.process import uncollected
from divesim.game.rules import difficulty as rules
from divesim.game.rules.number import DiveNumber
from divesim.game.rules.scoring import BALK, after_balk, counted, read_figure, total, working

Details = Annotated[
    bool, Option("--details", help="Print JSON that also tells an estimate from a listed value.")
]


class _Rated(NamedTuple):
    """A dive that was asked about, with its degree of difficulty."""

    number: DiveNumber
    place: Place
    assumed: bool  # neither --from nor a file gave the place
    degree: rules.Difficulty

    @property
    def title(self) -> str:
        return f"{self.number} from {self.place}"

    @property
    def caveat(self) -> str:
        """The note to print after a difficulty that the formula gave."""
        if self.degree.source != "formula":
            return ""
        how = "an estimate" if self.degree.estimate else "by the formula"
        return f" (the difficulty is {how}: {rules.not_listed(self.number, self.place)})"

    def facts(self, details: bool) -> dict[str, Any]:
        facts = {"number": str(self.number), "from": str(self.place)}
        more = {
            "difficulty_is_estimate": self.degree.estimate,
            "difficulty_source": self.degree.source,
            "from_is_assumed": self.assumed,
            "listed": list(map(str, rules.listed_positions(self.number, self.place))),
        }
        return facts | {"difficulty": self.degree.value} | (more if details else {})


@uncollected()
def difficulty(
    names: Annotated[list[str], Argument(metavar="DIVE...", help="Numbers or names.")],
    place: From = None,
    content: Content = None,
    json: Json = False,
    details: Details = False,
) -> None:
    """Print degrees of difficulty."""
    dives = _rate(names, place, content)
    if details:
        print_json([dive.facts(details) for dive in dives])
    elif json:
        values: dict[str, float] = {}
        for dive in dives:
            if values.setdefault(str(dive.number), dive.degree.value) != dive.degree.value:
                raise BadInput(f"--json cannot hold {dive.number} from two heights; use --details")
        print_json(values)
    else:
        for dive in dives:
            about = "about " * dive.degree.estimate
            print(f"{dive.title}: {about}{dive.degree.value}  {dive.number.words}{dive.caveat}")
    _print_notes(dives, caveats=json and not details)


@uncollected()
def score(
    name: DiveName,
    typed: Annotated[
        list[str],
        Argument(
            metavar="MARK...",
            help="Such as 4.5, 4,5 or 4½. Of 3, 5 or 7 judges; or of 9 or 11 for a pair: "
            "each diver's, then 5 for synchrony.",
        ),
    ],
    fixed: Annotated[
        str | None,
        Option(
            "--difficulty",
            metavar="D",
            help="Such as 2.0 in a pair's first two rounds. [default: the table's]",
        ),
    ] = None,
    balk: Annotated[bool, Option("--balk", help=f"Take {BALK} from each mark.")] = False,
    place: From = None,
    content: Content = None,
    json: Json = False,
    details: Details = False,
) -> None:
    """Score a panel's marks."""
    marks = [read_figure(text, "a mark") for text in typed]
    if balk:
        marks = after_balk(marks)
    given = None if fixed is None else rules.Difficulty(read_figure(fixed, "--difficulty"), "given")
    (dive,) = _rate([name], place, content, given)
    points = total(marks, dive.degree.value)
    if json or details:
        print_json(dive.facts(details) | {"counted": counted(marks), "score": points})
    else:
        title = dive.title + f", less {BALK} a mark for a balk" * balk
        print(f"{title}: {working(marks, dive.degree.value)} = {points:.2f}{dive.caveat}")
    _print_notes([dive], caveats=json and not details)


@uncollected()
def list_(
    kind: Annotated[str, Argument(metavar="|".join(f"{kind}s" for kind in KIND_NAMES))],
    content: Content = None,
    json: Json = False,
) -> None:
    """List content."""
    from divesim.game.api.kinds import kind_named

    chosen = kind_named(kind)
    rows = library_of(content).rows(chosen)
    if json:
        print_json(rows)
        return
    width = max((len(row["name"]) for row in rows), default=0) + 2
    lines = (f"{row['name']:<{width}}{chosen.line.format_map(row)}" for row in rows)
    print("\n".join(map(printable, lines)))


def _rate(
    names: list[str], place: Place | None, content: Content, given: rules.Difficulty | None = None
) -> list[_Rated]:
    """Find each dive and, unless one is `given`, its degree of difficulty."""
    library, dives = library_of(content), []
    for name, asked in library.placed(names, place):
        number, at = library.identify(name, asked)
        if not (degree := given or rules.difficulty(number, at)):
            unlisted = rules.not_listed(number, at)
            raise BadInput(f"{number} from {at} is {unlisted}, and the formula does not reach it")
        dives.append(_Rated(number, at, bool(asked and not place), degree))
    return dives


def _print_notes(dives: list[_Rated], caveats: bool) -> None:
    """Name an assumed height on standard error, and any caveats that the output had no room for."""
    if assumed := next((dive.place for dive in dives if dive.assumed), None):
        print(f"{assumed} is assumed; --from gives another height", file=sys.stderr)
    for dive in dives:
        if caveats and dive.caveat:
            print(dive.title + dive.caveat, file=sys.stderr)


COMMANDS = (difficulty, score, list_)
