"""Overrides of the table: its house rules, who sits at it, and ending the game."""

from collections.abc import Mapping

import msgspec

from gm.games.api import GM, GMS_RULING, Ending
from gm.service.accounts import accounts, gms
from gm.service.admin.overrides import kinds
from gm.service.admin.overrides.board import must_be_running
from gm.service.clocks import readiness
from gm.service.core import plans, setting_table
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import audit_log
from gm.service.history.audit_log import Attribution
from gm.service.lobby import invitations, joining
from gm.service.notify import results
from gm.service.notify.house_rules import table_rules
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.service.running import readdressing, review, seating, votes
from gm.store.tables import Player, Seat

COLUMNS = ("phase_seconds", "grace_seconds", "press")  # the others are in its terms


def with_new_settings(game: LoadedGame, changes: Mapping[str, str]) -> plans.Plan:
    row = game.row
    fixed = (*setting_table.FIXED, *plans.fixed_options(game.rules))
    if barred := [key for key in changes if key.lower() in fixed]:
        raise Declined(f"The setting {barred[0].lower()} is fixed once a game is created.")
    plan = plans.Plan(name=row.name, ruleset=row.ruleset, gm="", terms=game.settings)
    plan = msgspec.structs.replace(plan, **{field: getattr(row, field) for field in COLUMNS})
    changed = plans.with_settings(plan, changes)
    if changed == plan:
        raise Declined("Nothing was changed: the settings are like that already.")
    plans.check_lengths(changed)
    if changed.terms.review and not plan.terms.review and not gms.non_playing(game):
        raise Declined("Only a GM who does not play can review results.")
    return changed


def _resettle(game: LoadedGame, changes: Mapping[str, str]) -> list[str]:
    """Apply new settings, and return the house rules that read differently now."""
    row, before, changed = game.row, table_rules(game).lines, with_new_settings(game, changes)
    for field in COLUMNS:
        setattr(row, field, getattr(changed, field))
    row.terms, game.settings = msgspec.to_builtins(changed.terms), changed.terms
    return [line.text for line in table_rules(game).lines if line not in before]


def settings_text(game: LoadedGame, changes: Mapping[str, str]) -> str:
    return audit_log.without_addresses(setting_table.in_words(game.rules, changes))


def change_forming_settings(game: LoadedGame, changes: Mapping[str, str]) -> str:
    """Change a forming game's settings. No reason is needed, since anyone can still leave."""
    _resettle(game, changes)
    told = f"The GM has changed the settings of {game.row.name} ({settings_text(game, changes)})."
    mail = OutgoingMail(kind="notice", heading="New settings", lead=(told,), game=game.row.name)
    for one in joining.entrants(game):
        mail_queue.to_address(game.tx, game.db.get_one(Player, one.player_id).address, mail)
    return told


def change_settings(game: LoadedGame, changes: Mapping[str, str], attribution: Attribution) -> str:
    must_be_running(game)
    new_rules = _resettle(game, changes)
    what = f"changed the settings ({settings_text(game, changes)})"
    told = audit_log.record(game, attribution, what)
    readiness.schedule(game)
    _announce(game, "New settings", told, *new_rules, "The open phase keeps its deadline.")
    return told


def _announce(game: LoadedGame, heading: str, *words: str) -> None:
    game.news.heading = heading
    for text in words:
        game.news.tell(text)
    results.send_notices(game)


def _must_be_open_to_change(game: LoadedGame) -> None:
    must_be_running(game)
    if review.held(game):
        raise Declined("Release the results first: a seat's orders go when its player does.")


def ejected(game: LoadedGame, who: str, blind: bool) -> Seat:
    if "@" not in who:
        seats = [game.seat_named(who)]
    elif blind and game.row.anonymous:
        raise Declined("This game is anonymous, and you play in it, so name the seat.")
    else:
        player = accounts.find(game.tx, who.lower())
        seats = [seat for seat in game.players() if player and seat.player_id == player.id]
    if len(seats) != 1 or not seats[0].player_id:
        raise Declined(f"{who[:80]} does not name one seat that a person plays.")
    return seats[0]


def eject(game: LoadedGame, who: str, attribution: Attribution, blind: bool) -> str:
    _must_be_open_to_change(game)
    seat = ejected(game, who, blind)
    told = audit_log.record(game, attribution, f"ejected the player of {seat.name}")
    if seating.in_play(game, seat):
        game.news.tell(told)
    else:
        audit_log.tell_later(game, told)
    seating.leave(game, seat, told)
    return told


def replace(game: LoadedGame, asked: kinds.Replace, attribution: Attribution) -> str:
    """Give a seat to a bot or an address. A GM's is invited; the host's counts as confirmed."""
    _must_be_open_to_change(game)
    seat = game.seat_named(asked.seat)
    if asked.address and attribution.by != audit_log.HOST:
        said = invitations.invite(game, asked.address, seat)
        told = audit_log.record(game, attribution, f"invited a new player to {seat.name}")
        audit_log.tell_later(game, told)
        return f"{said} {seat.name} changes hands when they accept."
    player = accounts.enrol(game.tx, asked.address) if asked.address else None
    who = "a new player" if player else "a bot"
    game.news.tell(audit_log.record(game, attribution, f"given {seat.name} to {who}"))
    seating.take_over(game, seat, player, by_gm=True)
    return f"{who.capitalize()} now plays {seat.name}."


def readdress(
    game: LoadedGame, asked: kinds.Readdress, attribution: Attribution, blind: bool
) -> str:
    """Invite a new address to a seat, and tell everyone. The old address can still say no."""
    must_be_running(game)
    seat = readdressed(game, asked)
    said = invitations.invite_to_readdress(game, seat, asked.address, blind)
    told = audit_log.record(game, attribution, f"asked a new address to take {seat.name}'s mail")
    game.news.tell(told)
    how = 'Your seat is about to move. If you did not ask for that, reply "reject" at once.'
    game.news.tell(how, seat.name)
    _announce(game, f"A new address for {seat.name}")
    return f"{said} {seat.name}'s mail goes there once it accepts."


def readdressed(game: LoadedGame, asked: kinds.Readdress) -> Seat:
    seat = game.seat_named(asked.seat)
    player = readdressing.check(game, seat, accounts.valid_address(game.tx, asked.address))
    if not game.row.anonymous:  # there, a refusal would tell one GM which seat another plays
        readdressing.must_not_be_gm(game, player)
    return seat


def refuse_readdressing(game: LoadedGame, seat: Seat) -> bool:
    """Stop the move of a seat's mail, for its player. Returns whether one was under way."""
    if not invitations.cancel_readdressing(game, seat):
        return False
    told = f"{seat.name}'s player still reads the old address, and has refused the new one."
    _announce(game, f"No new address for {seat.name}", told)
    return True


def promote(game: LoadedGame, address: str, attribution: Attribution) -> str:
    must_be_running(game)
    tx = game.tx
    known = accounts.find(tx, accounts.valid_address(tx, address))
    # In an anonymous game a refusal would tell the GM who plays.
    gms.check_newcomer(game, None if game.row.anonymous else known)
    if attribution.by != audit_log.HOST:
        audit_log.tell_later(game, audit_log.record(game, attribution, "invited another GM"))
        return f"{invitations.invite_gm(game, address)} They are a GM once they accept."
    game.news.tell(audit_log.record(game, attribution, "added another GM"))
    return invitations.add_gm(game, accounts.enrol(tx, address))


def demote(game: LoadedGame, address: str, attribution: Attribution) -> str:
    """Remove a GM. If it is the first who goes, the second takes that seat."""
    gm = game.gm_seat(accounts.find(game.tx, address.lower()))
    if gm is None and invitations.cancel_to_be_gm(game, address):
        return f"{address} was only invited to be a GM, and that invitation is cancelled."
    if gm is None or len(game.gms) == 1:
        raise Declined(f"{address[:80]} is not one of two or more GMs of {game.row.name}.")
    told = audit_log.record(game, attribution, "removed one of the GMs")
    heir = game.gms[1] if gm.name == GM else None
    # They may have invited a friend, or their own other address.
    lapsed = (
        " Open invitations to be a GM have lapsed." if invitations.cancel_to_be_gm(game) else ""
    )
    seating.vacate(game, gm, told)
    if heir:
        gm.player_id, gm.password, gm.looked = heir.player_id, heir.password, heir.looked
        heir.player_id, heir.password, heir.token_round = None, "", heir.token_round + 1
    game.reload()
    _announce(game, "A GM has gone", told, *gms.disclosure(game))
    return told + lapsed


def result(game: LoadedGame, asked: kinds.End) -> tuple[Ending, str]:
    in_play = [seat.name for seat in game.in_play()]
    named = [game.seat_named(word).name for word in asked.winners]
    if gone := [name for name in named if name not in in_play]:
        raise Declined(f"The game goes on: {gone[0]} is not in play, so cannot share the result.")
    winners = tuple(name for name in in_play if name in named or asked.among_all)
    words = f"{'a draw of' if len(winners) > 1 else 'a win for'} {', '.join(winners)}"
    return Ending(GMS_RULING, winners), words if winners else "no winner"


def end(game: LoadedGame, asked: kinds.End, attribution: Attribution) -> str:
    must_be_running(game)
    ending, words = result(game, asked)
    told = audit_log.record(game, attribution, f"ended the game, with {words}")
    game.news.tell(told)
    votes.finish(game, ending)
    return told
