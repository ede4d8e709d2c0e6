"""The tables between dives: start lists, standings and the visitors' best."""

from divesim.game.show import sounds
from divesim.game.show.cards import Row
from divesim.game.show.presenter import Presenter, Script
from divesim.game.show.record import Best, Record
from divesim.game.show.scenes import LiveScene


def open_round(presenter: Presenter, live: LiveScene, first: bool) -> Script:
    programme, index = presenter.programme, live.turn.round
    round_, cards = programme.show.rounds[index], presenter.cards
    turns = [turn for turn in programme.turns if turn.round == index]
    rows = [
        Row(
            str(turn.dive.number),
            turn.setups[0].diver,
            turn.name,
            turn.dive.number.words.capitalize(),
            turn.difficulty_text,
        )
        for turn in turns
    ]
    note = round_.note or "Start list, with each dive's degree of difficulty"
    for card in [cards.banner()] * first + [cards.table(round_.name, note, rows)]:
        presenter.graphics.show("card", card)
        yield from _sweep(presenter, live, programme.show.seconds.opening)


def standings(presenter: Presenter, live: LiveScene, record: Record, last: bool) -> Script:
    programme, turn = presenter.programme, live.turn
    divers = {each.name: each.setups[0].diver for each in programme.turns}
    rows = []
    for rank, name, total in record.standings():
        count, marked = len(record.scores[name]), rank == 1 if last else name == turn.name
        detail = f"{count} dive{'s' * (count > 1)}"
        rows.append(Row(str(rank), divers.get(name), name, detail, f"{total:.2f}", marked))
    waiting = (name for name in divers if name not in record.scores)
    rows += [Row("", divers[name], name, "", "–") for name in waiting]
    heading, note = "Standings", programme.show.rounds[turn.round].name
    if last:
        winners = " and ".join(row.name for row in rows if row.marked)
        heading, note = "Final standings", f"Won by {winners}"
        sounds.react(presenter.mixer, 10, presenter.crowd)
    presenter.graphics.clear()
    presenter.graphics.show("card", presenter.cards.table(heading, note, rows))
    yield from _sweep(presenter, live, programme.show.seconds.standings * (1 + last))


def show_best(presenter: Presenter, record: Record, new: Best | None = None) -> None:
    rows = [
        Row(
            str(rank),
            None,
            f"Visitor {best.visitor}",
            f"{best.dive} at {best.time}",
            f"{best.score:.2f}",
            best is new,
        )
        for rank, best in enumerate(record.todays_best(), start=1)
    ]
    note = f"Of {record.visitors} dive{'s' * (record.visitors != 1)} by visitors"
    presenter.graphics.show("card", presenter.cards.table("Today's best", note, rows))


def _sweep(presenter: Presenter, live: LiveScene, seconds: float) -> Script:
    """Sweep the camera over the venue as from a crane, behind a table."""

    def move(share: float) -> None:
        live.operator.take("wide")
        live.operator.orbit(0.2 + 0.12 * share, 0.12)
        live.operator.dolly(1.12 - 0.08 * share)

    yield from presenter.wait(seconds, move)
