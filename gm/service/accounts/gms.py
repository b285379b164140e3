"""A game's GMs, and what each may see. One who plays, or has played, sees nothing hidden."""

from collections.abc import Collection, Sequence

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.games.api import GM
from gm.service.accounts import seat_history
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.history import audit_log
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.queries import Query
from gm.store.tables import Entrant, Game, Player, Seat

MOST_GMS = 4
DOES_NOT_PLAY = "does not play, and can see the whole board and all orders, mail and press."
ALSO_PLAYS = (
    "also plays, so sees no more than any player, and needs the other players' approval"
    " to edit the board, roll back or pause."
)
SET_UP = (
    "also plays, and may know the whole starting position, with all that it hides from you, since"
    " it was set up by hand. The GM is shown nothing else that is hidden, and needs the other"
    " players' approval to edit the board, roll back or pause."
)
INVITES = "A GM who plays is not told who holds which seat, but knows whom they invited to one."
HOST = "A host who can read the judge's database or mailbox can see everything."

_JOINED = Query(select(Entrant.player_id).where(Entrant.game_id == bindparam("game")))


def joined(game: LoadedGame) -> Sequence[int]:
    """Return the ids of the people who have joined a forming game."""
    return () if game.started else _JOINED.once(game.db, game=game.row.id)


def preload(tx: Transaction, game_ids: Collection[int]) -> None:
    """Read who has joined these games or held a seat in them, in two queries for them all."""
    entrants = select(Entrant.game_id, Entrant.player_id).where(col(Entrant.game_id).in_(game_ids))
    _JOINED.remember_games(tx.db, game_ids, tx.db.exec(entrants))
    seat_history.preload(tx, game_ids)


def is_also_player(game: LoadedGame, gm: Seat) -> bool:
    seated = [seat.player_id for seat in game.players()]
    ever = [entry.player_id for entry in seat_history.of_game(game)]
    if gm.player_id in (*seated, *ever, *joined(game)):
        return True
    person, players = game.player(gm), filter(None, map(game.player, game.players()))
    mailboxes = {seat_history.mailbox(player.address) for player in players}
    return person is not None and seat_history.mailbox(person.address) in mailboxes


def is_gms_mailbox(game: LoadedGame, address: str) -> bool:
    """Whether an address reaches one of the GMs, however it is spelled."""
    people = filter(None, map(game.player, game.gms))
    return seat_history.mailbox(address) in {seat_history.mailbox(gm.address) for gm in people}


def non_playing(game: LoadedGame) -> list[Seat]:
    return [gm for gm in game.gms if not is_also_player(game, gm)]


def tell_non_playing(game: LoadedGame, mail: OutgoingMail) -> None:
    """Mail what players may not know, such as whose mail bounces, to the GMs who do not play."""
    for gm in non_playing(game):
        if game.row.anonymous:  # it may name the holder of a seat
            _mark_as_looked(game, gm)
        mail_queue.to_holder(game, gm, mail)


def tell_all(tx: Transaction, heading: str, lead: tuple[str, ...]) -> None:
    """Mail the GMs of all running games, who are the judge's way to its host."""
    seats = select(Player.address, Seat).join(Seat).join(Game).where(Game.status == "playing")
    found = tx.db.exec(seats.where(col(Seat.name).startswith(GM)))
    for address in sorted({address for address, seat in found if is_gm_seat(seat)}):
        mail_queue.to_address(tx, address, OutgoingMail(kind="notice", heading=heading, lead=lead))


def as_player(game: LoadedGame) -> str:
    """Return what players are told of a GM who plays."""
    return ALSO_PLAYS if game.row.position is None else SET_UP


def disclosure(game: LoadedGame) -> list[str]:
    """Return what players are told of those who run their game."""
    kinds = [as_player(game) if is_also_player(game, gm) else DOES_NOT_PLAY for gm in game.gms]
    who = "A GM" if len(game.gms) > 1 else "The GM"
    told = [f"{who} {kind}" for kind in dict.fromkeys(kinds)]
    if game.row.anonymous and as_player(game) in kinds:
        told.append(INVITES)
    return [*told, HOST]


def must_not_play(game: LoadedGame, gm: Seat) -> None:
    if is_also_player(game, gm):
        raise Declined("You play in this game, so as its GM you see nothing that is hidden.")


def record_look(game: LoadedGame, gm: Seat) -> None:
    """Record that a GM is about to see something hidden, or refuse a GM who plays."""
    must_not_play(game, gm)
    if not gm.looked and game.started and not audit_log.first_entry(game).gm:
        # This game's players were never told that its GM can see everything.
        audit_log.tell_later(game, f"The GM now uses the console. The GM {DOES_NOT_PLAY}")
    _mark_as_looked(game, gm)


def _mark_as_looked(game: LoadedGame, gm: Seat) -> None:
    """Mark a GM as having looked. The mark stays with the person when they are GM no longer."""
    if not gm.looked:
        gm.looked = True
        seat_history.begin(game, gm)


def add(game: LoadedGame, player: Player) -> None:
    check_newcomer(game, player)
    names = game.db.exec(select(Seat.name).where(Seat.game_id == game.row.id)).all()
    name = f"{GM}{sum(name.startswith(GM) for name in names) + 1}"
    gm = Seat(game_id=game.row.id, name=name) if game.gms else game.seats[GM]
    gm.player_id, gm.looked = player.id, False
    game.db.add(gm)
    _mark_as_looked(game, gm)  # they can read all the press that has gone to the GM
    game.reload()


def check_newcomer(game: LoadedGame, player: Player | None) -> None:
    if game.is_gm(player):
        raise Declined(f"That person is a GM of {game.row.name} already.")
    if player and seat_history.seats_seen(game, player) - {GM}:
        raise Declined("A player of this game cannot become its GM, who reads others' press.")
    if len(game.gms) >= MOST_GMS:
        raise Declined(f"A game has at most {MOST_GMS} GMs.")


def must_not_have_looked(game: LoadedGame, player: Player) -> None:
    if GM in seat_history.seats_seen(game, player):
        raise Declined("A GM who has seen what is hidden cannot take a seat.")
