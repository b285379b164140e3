"""Words that differ between a game of phases and a game of turns."""

from collections.abc import Sequence

from gm.games.api import AnyRuleset
from gm.service.core import second_thoughts
from gm.service.core.durations import in_words
from gm.service.core.loaded_game import LoadedGame
from gm.store.tables import Seat

LOST_MAILBOX = (
    "If you can no longer read your old mailbox, tell your GM your new address. The GM can move"
    ' your seat there with "readdress", and the judge\'s host can move your whole account.'
)

# What a game of phases says, and what a game of turns says in its place.
_IN_TURNS = {
    "phase": "turn",
    "power": "seat",
    "filed": "done",
    "units to order": "turn to play",
    "change your orders": "think again",
    "nothing runs": "its clock stands",
    "runs with what is on file": "takes its defaults",
    "Not yet ready": "Waiting for",
    "Players": "Who plays",
}


def phrase(game: LoadedGame, in_phases: str) -> str:
    """Return a phrase of the table above as this game says it."""
    in_turns = _IN_TURNS[in_phases]
    return in_turns if game.rules.acts_at_once else in_phases


def period(game: LoadedGame) -> str:
    return phrase(game, "phase")


def side(game: LoadedGame) -> str:
    return phrase(game, "power")


def how_to_order(game: LoadedGame) -> str:
    if game.rules.acts_at_once:
        return (
            "You get a mail when you have something to do. Reply to it with one order on each"
            ' line: they are carried out at once, in order. Reply "help orders" for all of them.'
        )
    return (
        "To give orders, reply to this mail with one order on each line. You get a receipt,"
        " and can change them until the phase runs."
    )


def how_to_replace(seat: Seat) -> str:
    return f'To fill a seat, reply as in "replace {seat.name} with ann@example.org", or "with bot".'


def time_allowed(game: LoadedGame, lengths: str) -> str:
    if game.rules.acts_at_once:
        return f"Time for each {lengths}.".replace(" turn ", " turn: ")
    return f"Time for {lengths}."


def when_it_runs(game: LoadedGame) -> list[str]:
    """State the house rules on early runs and missed deadlines. One that is not set is empty."""
    shortest, misses = game.settings.shortest, game.settings.misses
    delay = second_thoughts.delay(game).total_seconds()
    runs = phrase(game, "runs with what is on file")
    miss = runs if game.settings.miss == "run" else "waits for a replacement"
    if game.rules.acts_at_once:
        return [f"A missed turn {miss}. After {misses} in a row, a seat is not waited for."]
    return [
        f"No phase runs in less than {in_words(shortest)}." if shortest else "",
        f"An early run comes {in_words(delay)} after everyone is ready." if delay else "",
        f"After a miss the phase {miss}. Misses in a row for civil disorder: {misses}.",
    ]


def ask_for_orders(rules: AnyRuleset, seat: str) -> str:
    """Return the question above one seat's buttons in the sandbox, if the game has one."""
    return f"What does {seat} do?" if rules.acts_at_once else ""


def notes_on_draft(rules: AnyRuleset, lines: Sequence[str]) -> list[str]:
    later = "A line that follows another can be judged only when it is reached."
    return [later] if rules.acts_at_once and len(lines) > 1 else []
