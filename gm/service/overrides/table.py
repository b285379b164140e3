"""Overrides of the table: its house rules, who sits at it, and ending the game."""

from collections.abc import Mapping

import msgspec

from gm.games.api import GM, GMS_RULING, Ending
from gm.service import (
    accounts,
    invitations,
    joining,
    logbook,
    masters,
    plans,
    posts,
    readiness,
    results,
    review,
    seating,
    votes,
)
from gm.service.house_rules import table_rules
from gm.service.judge import Declined
from gm.service.logbook import Warrant
from gm.service.overrides import kinds
from gm.service.overrides.board import must_be_running
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Player, Seat

COLUMNS = ("phase_seconds", "grace_seconds", "press")  # the others are in its terms


def resettled(sitting: Sitting, changes: Mapping[str, str]) -> plans.Plan:
    game = sitting.game
    fixed = (*plans.FIXED, *(option.name for option in sitting.rules.options))
    if barred := [key for key in changes if key.lower() in fixed]:
        raise Declined(f"The setting {barred[0].lower()} is fixed once a game is created.")
    plan = plans.Plan(name=game.name, ruleset=game.ruleset, gm="", terms=sitting.terms)
    plan = msgspec.structs.replace(plan, **{field: getattr(game, field) for field in COLUMNS})
    changed = plans.with_settings(plan, changes)
    if changed == plan:
        raise Declined("Nothing was changed: the settings are like that already.")
    plans.check_lengths(changed)
    if changed.terms.review and not plan.terms.review and not masters.sighted(sitting):
        raise Declined("Only a GM who does not play can review results.")
    return changed


def _resettle(sitting: Sitting, changes: Mapping[str, str]) -> list[str]:
    """Returns the house rules that read differently now."""
    game, before, changed = sitting.game, table_rules(sitting).lines, resettled(sitting, changes)
    for field in COLUMNS:
        setattr(game, field, getattr(changed, field))
    game.terms, sitting.terms = msgspec.to_builtins(changed.terms), changed.terms
    return [line.text for line in table_rules(sitting).lines if line not in before]


def spelled(changes: Mapping[str, str]) -> str:
    pairs = (f"{key.lower()}={' '.join(value.split())}" for key, value in changes.items())
    return logbook.without_addresses(", ".join(pairs))


def settle_forming(sitting: Sitting, changes: Mapping[str, str]) -> str:
    """Before the start there is no journal, and whoever dislikes the change can leave."""
    _resettle(sitting, changes)
    told = f"The GM has changed the settings of {sitting.game.name}: {spelled(changes)}."
    post = Post(kind="notice", heading="New settings", lead=(told,), game=sitting.game.name)
    for one in joining.entrants(sitting):
        posts.to_address(sitting.desk, sitting.db.get_one(Player, one.player_id).address, post)
    return told


def settle(sitting: Sitting, changes: Mapping[str, str], warrant: Warrant) -> str:
    must_be_running(sitting)
    new_rules = _resettle(sitting, changes)
    told = logbook.enter(sitting, warrant, f"changed the settings ({spelled(changes)})")
    readiness.schedule(sitting)
    _announce(sitting, "New settings", told, *new_rules, "The open phase keeps its deadline.")
    return told


def _announce(sitting: Sitting, heading: str, *words: str) -> None:
    sitting.news.heading = heading
    for text in words:
        sitting.news.tell(text)
    results.send_notices(sitting)


def _must_be_open_to_change(sitting: Sitting) -> None:
    must_be_running(sitting)
    if review.held(sitting):
        raise Declined("Release the results first: a seat's orders go when its player does.")


def ejected(sitting: Sitting, who: str, blind: bool) -> Seat:
    if "@" not in who:
        seats = [sitting.seat_named(who)]
    elif blind and sitting.game.anonymous:
        raise Declined("This game is anonymous, and you play in it, so name the seat.")
    else:
        player = accounts.find(sitting.desk, who.lower())
        seats = [seat for seat in sitting.players() if player and seat.player_id == player.id]
    if len(seats) != 1 or not seats[0].player_id:
        raise Declined(f"{who[:80]} does not name one seat that a person plays.")
    return seats[0]


def eject(sitting: Sitting, who: str, warrant: Warrant, blind: bool) -> str:
    _must_be_open_to_change(sitting)
    seat = ejected(sitting, who, blind)
    told = logbook.enter(sitting, warrant, f"ejected the player of {seat.name}")
    if seating.in_play(sitting, seat):
        sitting.news.tell(told)
    else:
        logbook.tell_later(sitting, told)
    seating.leave(sitting, seat, told)
    return told


def replace(sitting: Sitting, asked: kinds.Replace, warrant: Warrant) -> str:
    """The host's addresses count as confirmed. A GM's are invited."""
    _must_be_open_to_change(sitting)
    seat = sitting.seat_named(asked.seat)
    if asked.address and warrant.by != logbook.HOST:
        said = invitations.invite(sitting, asked.address, seat)
        told = logbook.enter(sitting, warrant, f"invited a new player to {seat.name}")
        logbook.tell_later(sitting, told)
        return f"{said} {seat.name} changes hands when they accept."
    player = accounts.enrol(sitting.desk, asked.address) if asked.address else None
    who = "a new player" if player else "a bot"
    sitting.news.tell(logbook.enter(sitting, warrant, f"given {seat.name} to {who}"))
    seating.take_over(sitting, seat, player, by_gm=True)
    return f"{who.capitalize()} now plays {seat.name}."


def promote(sitting: Sitting, address: str, warrant: Warrant) -> str:
    must_be_running(sitting)
    desk = sitting.desk
    known = accounts.find(desk, accounts.valid_address(desk, address))
    # In an anonymous game a refusal would tell the GM who plays.
    masters.check_newcomer(sitting, None if sitting.game.anonymous else known)
    if warrant.by != logbook.HOST:
        logbook.tell_later(sitting, logbook.enter(sitting, warrant, "invited another GM"))
        return f"{invitations.invite_gm(sitting, address)} They are a GM once they accept."
    sitting.news.tell(logbook.enter(sitting, warrant, "added another GM"))
    return invitations.add_gm(sitting, accounts.enrol(desk, address))


def demote(sitting: Sitting, address: str, warrant: Warrant) -> str:
    """If it is the first GM who goes, the second takes that seat."""
    gm = sitting.gm_seat(accounts.find(sitting.desk, address.lower()))
    if gm is None or len(sitting.gms) == 1:
        raise Declined(f"{address[:80]} is not one of two or more GMs of {sitting.game.name}.")
    told = logbook.enter(sitting, warrant, "removed one of the GMs")
    heir = sitting.gms[1] if gm.name == GM else None
    seating.vacate(sitting, gm, told)
    if heir:
        gm.player_id, gm.password, gm.looked = heir.player_id, heir.password, heir.looked
        heir.player_id, heir.password, heir.token_round = None, "", heir.token_round + 1
    sitting.reload()
    _announce(sitting, "A GM has gone", told, *masters.declared(sitting))
    return told


def result(sitting: Sitting, asked: kinds.End) -> tuple[Ending, str]:
    in_play = [seat.name for seat in sitting.in_play()]
    named = [sitting.seat_named(word).name for word in asked.winners]
    if gone := [name for name in named if name not in in_play]:
        raise Declined(f"The game goes on: {gone[0]} is not in play, so cannot share the result.")
    winners = tuple(name for name in in_play if name in named or asked.among_all)
    words = f"{'a draw of' if len(winners) > 1 else 'a win for'} {', '.join(winners)}"
    return Ending(GMS_RULING, winners), words if winners else "no winner"


def end(sitting: Sitting, asked: kinds.End, warrant: Warrant) -> str:
    must_be_running(sitting)
    ending, words = result(sitting, asked)
    told = logbook.enter(sitting, warrant, f"ended the game, with {words}")
    sitting.news.tell(told)
    votes.finish(sitting, ending)
    return told
