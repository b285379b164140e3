"""Seats that change hands in a running game: resigning, civil disorder and taking over."""

from sqlmodel import col, delete

from gm.games.api import GM, PUBLIC
from gm.render.text import report_text
from gm.service.accounts import gms, seat_history, shared_mailbox
from gm.service.clocks import readiness, timing
from gm.service.core import wording
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.history import past_phases, timeline
from gm.service.notify import first_steps, results
from gm.service.notify.house_rules import roster, table_rules
from gm.service.press import press
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.service.running import deadlines, pauses, steps, votes
from gm.service.running.sent_invitations import INVITED
from gm.store.tables import Absence, ApiKey, Confirmation, Player, Seat


def in_play(game: LoadedGame, seat: Seat) -> bool:
    running = game.started and game.row.status != "finished"
    return running and seat in game.in_play()


def on_offer(game: LoadedGame) -> list[Seat]:
    return [seat for seat in game.seats.values() if seat.offered and in_play(game, seat)]


def offer(game: LoadedGame, seat: Seat) -> None:
    """Put a seat on offer to newcomers, and add that to the news."""
    if not seat.offered:
        seat.offered = True
        row = game.row
        code = "" if game.settings.listed else f" {row.invite_code}"
        how = f'by mailing the judge "take over {seat.name} in {row.name}{code}"'
        for reader in game.seats:  # not spectators, since it may take the code
            if reader != seat.name and (reader == GM or not game.settings.quiet):
                game.news.tell(f"{seat.name} is on offer. A newcomer takes it {how}.", reader)
        game.news.tell(wording.how_to_replace(seat), GM)


def into_disorder(game: LoadedGame, seat: Seat) -> None:
    if not seat.disorder:
        seat.disorder = True
        steps.apply(game, game.rules.leave(game.state, seat.name), kind="leave", seat=seat.name)
    offer(game, seat)


def bring_back(game: LoadedGame, seat: Seat) -> None:
    """Take a seat off offer and out of civil disorder."""
    seat.offered, seat.misses = False, 0
    if seat.disorder:
        seat.disorder = False
        step = game.rules.rejoin(game.state, seat.name)
        steps.apply(game, step, kind="rejoin", seat=seat.name)


def vacate(game: LoadedGame, seat: Seat, why: str) -> None:
    """Remove a seat's player, so that nothing that they hold acts for the seat any more."""
    if player := game.player(seat):
        mail = OutgoingMail(
            kind="notice", heading="You have left the game", lead=(why,), game=game.row.name
        )
        mail_queue.to_address(game.tx, player.address, mail)
    seat_history.end(game, seat)
    if game.row.proposal:
        game.row.proposal = None
        game.news.tell("The GM's proposal has lapsed, since a seat has changed hands.")
    revoke_access(game, seat)
    seat.bot, seat.ready_when_idle = False, False
    seat.ahead, seat.held, seat.votes, seat.untold = {}, [], {}, []
    seat.held_press = {}
    mine = (col(Absence.game_id) == seat.game_id, col(Absence.seat) == seat.name)
    game.db.exec(delete(Absence).where(*mine))
    for clock in () if is_gm_seat(seat) else game.open_clocks():
        clock.heard = [name for name in clock.heard if name != seat.name]
        readiness.record(game, clock, seat, readiness.UNSURE)


def revoke_access(game: LoadedGame, seat: Seat) -> None:
    """Part a seat from its account, its password, and every token and code that acts for it."""
    seat.player_id, seat.password = None, ""
    seat.token_round += 1
    game.db.exec(delete(ApiKey).where(col(ApiKey.seat_id) == seat.id))
    # The game's invitations are filed under the GM's seat, and outlast its holder.
    codes = (col(Confirmation.seat_id) == seat.id, col(Confirmation.purpose) != INVITED)
    game.db.exec(delete(Confirmation).where(*codes))


def resign(game: LoadedGame, seat: Seat) -> None:
    if seat.name == GM:
        raise Declined("A game needs its GM, so you cannot resign.")
    if not game.started or game.row.status == "finished":
        raise Declined(f"{game.row.name} is not being played.")
    leave(game, seat, f"You no longer play {seat.name} in {game.row.name}.")


def _told_of_seats(game: LoadedGame) -> str:
    return GM if game.settings.quiet else PUBLIC


def leave(game: LoadedGame, seat: Seat, why: str) -> None:
    vacate(game, seat, why)
    if not in_play(game, seat):
        return
    game.news.heading = f"{seat.name} needs a player"
    game.news.tell(f"{seat.name}'s player has left the game.", _told_of_seats(game))
    if game.settings.miss == "run":
        into_disorder(game, seat)
    offer(game, seat)
    votes.count(game)
    pauses.pause_if_deserted(game)
    if game.row.status != "finished":
        results.send_news(game)


def check_newcomer(game: LoadedGame, seat: Seat, player: Player | None, by_gm: bool) -> None:
    if not in_play(game, seat) or not (seat.offered or by_gm):
        raise Declined(f"{seat.name} is not on offer in {game.row.name}.")
    if player and player.id == seat.player_id:
        raise Declined(f"That player holds {seat.name} already. Any order takes it off offer.")
    seen = seat_history.seats_seen(game, player) - {GM} if player else set()
    if seen and not by_gm:  # the same seat too, or resigning would buy time
        raise Declined("You have held a seat in this game. Only its GM can seat you again.")
    if player and seen - {seat.name} and gms.is_gms_mailbox(game, player.address):
        raise Declined("A GM who has played one seat cannot take another.")
    if player:
        gms.must_not_have_looked(game, player)


def take_over(game: LoadedGame, seat: Seat, player: Player | None, by_gm: bool = False) -> None:
    """Give a seat to a player or, with None, to a bot."""
    check_newcomer(game, seat, player, by_gm)
    gone = f"{seat.name} in {game.row.name} has gone to another player"
    why = f', by the GM\'s choice. "overrides {game.row.name}" gives the reason'
    vacate(game, seat, f"{gone}{why}." if by_gm else f"{gone}.")
    seat.bot = player is None
    if seat.bot and not seat.disorder:
        # Leaving drops the orders on file, which a bot would not think to cancel.
        news = game.take_news()
        into_disorder(game, seat)
        bring_back(game, seat)
        game.news = news
    bring_back(game, seat)
    game.news.heading = f"{seat.name} has changed hands"
    newcomer, chosen = (
        "a new player" if player else "a bot",
        ", by the GM's choice" if by_gm else "",
    )
    game.news.tell(f"{seat.name} is now played by {newcomer}{chosen}.", _told_of_seats(game))
    if player and shared_mailbox.is_owner(game.tx.settings, player.address):
        game.news.tell(shared_mailbox.DISCLOSURE)
    if game.is_gm(player):
        game.news.tell(f"From now on a GM {gms.as_player(game)}")
    if player and (others := seat_history.seats_seen(game, player) - {seat.name}):
        # Even where seats change hands quietly. To name the others would unmask an invited address.
        which = "another seat" if game.row.anonymous else " and ".join(sorted(others))
        game.news.tell(f"{seat.name}'s new player has also played {which}, and seen its secrets.")
    votes.lapse(game)  # they were cast at another table
    pauses.resume_if_deserted(game)
    for clock in game.open_clocks():
        if player and seat.name in (told := timing.affected_seats(game, clock)):
            paused = game.row.paused_at  # resuming gives what is left after this moment
            length = timing.length(game, clock)
            fresh = paused + length if paused else timing.deadline(game, clock.kind, clock.share)
            why = f"This {wording.period(game)} has its whole length again."
            deadlines.postpone(game, clock, fresh, why, told)
        else:
            clock.tended = clock.tended and not seat.bot
            readiness.record(game, clock, seat, None)
    results.send_news(game)
    if player:
        seat.player_id = player.id
        seat_history.begin(game, seat)
        welcome(game, seat)


def welcome(game: LoadedGame, seat: Seat) -> None:
    """Mail a seat's board, history and press to one who has had none of its mail."""
    rules = game.rules
    past = [report_text(title, report) for title, report in timeline.reports(game, seat.name)]
    filed = "; ".join(map(str, rules.check(game.view(seat.name), ()).standing))
    lead = [f"You now play {seat.name} in {game.row.name}. Its history is attached."]
    lead += first_steps.for_player(game, seat)
    if filed:
        lead.append(f"The seat has these orders on file, until you replace them: {filed}.")
    messages = [press.transcribed(message) for message in press.messages(game, seat)]
    mail = OutgoingMail(
        kind="start",
        heading=rules.title,
        lead=tuple(lead),
        sections=(table_rules(game, in_brief=True), roster(game, addresses=True)),
        closing=(results.seed_commitment(game),),
        files={"history.txt": "\n".join(past) or "No phase has run yet.\n"}
        | ({"press.txt": "\n".join(messages)} if messages else {}),
        calendar=True,
    )
    seat.reported = game.row.head
    mail = mail_queue.with_view(mail, "report", *past_phases.latest(game, seat.name))
    mail_queue.to_seat(game, seat, mail)
