"""The mails that tell each seat what happened."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from gm.games.api import GM, PUBLIC, Event, Line, Section, facts_for
from gm.service import posts, readiness
from gm.service.durations import spoken
from gm.service.posts import Post
from gm.service.sitting import Sitting, viewer_of
from gm.store.tables import Clock, Seat

PRESS_RULES = {
    "white": "press is signed",
    "grey": "all press is grey (unsigned)",
    "both": "press is signed unless you send it grey",
    "none": "there is no press, except to the GM",
}


def table_rules(sitting: Sitting) -> Section:
    game = sitting.game
    grace = f", then {spoken(game.grace_seconds)} of grace" if game.grace_seconds else ""
    lines = [
        Line(f"{sitting.rules.title}; {PRESS_RULES[game.press]}."),
        Line(f"Each phase lasts up to {spoken(game.phase_seconds)}{grace}."),
    ]
    for option in sitting.rules.options:
        lines.append(Line(f"{option.name}: {str(game.options[option.name]).lower()}", option.help))
    return Section("This game", tuple(lines))


def roster(sitting: Sitting, addresses: bool) -> Section:
    lines = []
    for seat in sitting.seats.values():
        player = sitting.player(seat)
        if player and addresses and (seat.name == GM or not sitting.game.anonymous):
            who = f"{player.name} <{player.address}>" if player.name else player.address
        else:
            who = "a person" if player else "a bot" if seat.bot else "nobody"
        lines.append(Line(f"{'GM' if seat.name == GM else seat.name}: {who}"))
    return Section("Players", tuple(lines))


def how_to_be_ready(sitting: Sitting, seat: Seat) -> tuple[str, ...]:
    clock = sitting.clock_for(seat)
    prompt = sitting.prompts().get(clock.prompt)
    if prompt is None or seat.name not in sitting.rules.in_play(sitting.view(PUBLIC)):
        return ()
    idle = ("You have nothing to order in this phase.",) * (seat.name not in prompt.asked)
    if seat.name not in prompt.needed or readiness.is_ready(prompt, clock, seat):
        return idle
    if idle or not prompt.awaited:
        return (*idle, 'The phase runs early only when everyone has answered "ready".')
    return ()


def send_start(sitting: Sitting) -> None:
    game = sitting.game
    fairness = (
        f"The dice come from a secret seed whose SHA-256 is"
        f" {hashlib.sha256(game.seed.encode()).hexdigest()}. The seed is mailed at the end."
        " The game's record keeps every order, ballots and standing orders included,"
        " and may be shown after the game. It never shows press or addresses."
    )
    for seat in sitting.seats.values():
        role = "are the GM" if seat.name == GM else f"play {seat.name}"
        lead: tuple[str, ...] = (f"{game.name} has begun, and you {role}.",)
        if seat.name != GM:
            lead += (
                "To give orders, reply to this mail with one order on each line. You get a receipt,"
                ' and can change them until the phase runs. Reply "help" for every command.',
                *how_to_be_ready(sitting, seat),
            )
        post = Post(
            kind="start",
            heading=sitting.rules.title,
            lead=lead,
            sections=(table_rules(sitting), roster(sitting, addresses=True)),
            closing=(fairness,),
        )
        _report(sitting, seat, post)


def send_results(sitting: Sitting, closed: Clock, seats: Iterable[Seat]) -> None:
    if _only_bots_left(sitting):
        return
    for seat in seats:
        lost = _lapsed_orders(sitting, seat)
        if not lost and _spared(sitting, seat):
            continue
        post = Post(
            kind="results",
            heading=f"Results of {closed.title}",
            phase=closed.prompt,
            warnings=lost,
            lead=how_to_be_ready(sitting, seat),
        )
        _report(sitting, seat, post)


def send_ending(sitting: Sitting, closed: Clock) -> None:
    proof = (
        f"The seed was {sitting.game.seed}. Its SHA-256 was in the first mail."
        f" The journal's hash chain ends in {sitting.chain_head()}."
    )
    for seat in sitting.seats.values():
        # A seat that was sent nothing while bots played on needs only the last phase.
        seat.reported = max(seat.reported, closed.opened_position)
        heading = f"Final results: {closed.title}"
        post = Post(kind="results", heading=heading, phase=closed.prompt, closing=(proof,))
        _report(sitting, seat, post)


def send_urgent(sitting: Sitting, events: Sequence[Event[Any]]) -> None:
    urgent = [event for event in events if event.urgent]
    if not urgent or _only_bots_left(sitting):
        return
    for seat in sitting.players():
        if facts := facts_for(urgent, seat.name):
            post = Post(kind="notice", heading="News")
            posts.to_seat(
                sitting, seat, posts.showing(post, "news", sitting.view(seat.name), facts)
            )


def _only_bots_left(sitting: Sitting) -> bool:
    """They play to the end in moments, and one last mail is enough."""
    in_play = sitting.rules.in_play(sitting.view(PUBLIC))
    return not any(seat.name in in_play for seat in sitting.players())


def _report(sitting: Sitting, seat: Seat, post: Post) -> None:
    if seat.player_id is None:
        return
    viewer, head = viewer_of(seat), sitting.game.head
    facts = sitting.facts(viewer, seat.reported, head)
    seat.reported = head
    posts.to_seat(sitting, seat, posts.showing(post, "report", sitting.view(viewer), facts))


def _spared(sitting: Sitting, seat: Seat) -> bool:
    """`always ready when idle` spares a seat a mail with nothing to read and nothing to do."""
    if not seat.ready_when_idle or any(seat.name in p.asked for p in sitting.prompts().values()):
        return False
    then = sitting.rules.view(sitting.state_at(seat.reported), seat.name)
    same = sitting.rules.same_board(then, sitting.view(seat.name))
    return same and not sitting.facts(seat.name, seat.reported, sitting.game.head)


def _lapsed_orders(sitting: Sitting, seat: Seat) -> tuple[str, ...]:
    """Drop the orders whose phase has gone by, and say so."""
    told = []
    if seat.held:
        lines = "; ".join(line for lines in seat.held for line in lines)
        told.append(f"These orders were held and never confirmed, so they did not count: {lines}.")
        seat.held = []
    now = min((sitting.rules.rank(prompt) or 0 for prompt in sitting.prompts()), default=0)
    for prompt, batches in seat.ahead.items():
        if (sitting.rules.rank(prompt) or 0) < now:
            lines = "; ".join(line for lines in batches for line in lines)
            told.append(f"{prompt} was not held, so your orders for it were not needed: {lines}.")
            seat.ahead = {later: sent for later, sent in seat.ahead.items() if later != prompt}
    return tuple(told)
