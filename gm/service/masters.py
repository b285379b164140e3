"""A game's GMs, and what each may see. One who plays, or has played, is blind."""

from sqlmodel import select

from gm.games.api import GM
from gm.service import logbook, records
from gm.service.judge import Declined
from gm.service.sitting import Sitting
from gm.store.tables import Entrant, Player, Seat

MOST_GMS = 4
SIGHTED = "does not play, and can see the whole board and all orders, mail and press."
BLIND = (
    "also plays, so sees no more than any player, and needs the other players' approval"
    " to edit the board, roll back or pause."
)
HOST = "A host who can read the judge's database or mailbox can see everything."


def is_blind(sitting: Sitting, gm: Seat) -> bool:
    joined = select(Entrant.player_id).where(Entrant.game_id == sitting.game.id)
    seated = [seat.player_id for seat in sitting.players()]
    ever = [tenure.player_id for tenure in records.tenures(sitting)]
    return gm.player_id in (*seated, *ever, *sitting.db.exec(joined))


def sighted(sitting: Sitting) -> list[Seat]:
    return [gm for gm in sitting.gms if not is_blind(sitting, gm)]


def declared(sitting: Sitting) -> list[str]:
    """What players are told of those who run their game."""
    kinds = [BLIND if is_blind(sitting, gm) else SIGHTED for gm in sitting.gms]
    who = "A GM" if len(sitting.gms) > 1 else "The GM"
    return [*(f"{who} {kind}" for kind in dict.fromkeys(kinds)), HOST]


def must_be_sighted(sitting: Sitting, gm: Seat) -> None:
    if is_blind(sitting, gm):
        raise Declined("You play in this game, so as its GM you see nothing that is hidden.")


def look(sitting: Sitting, gm: Seat) -> None:
    """Before a GM is shown anything hidden."""
    must_be_sighted(sitting, gm)
    if not gm.looked and sitting.started and not logbook.opening(sitting).gm:
        # The first release gave a GM a spectator's view, and these players expect that.
        logbook.tell_later(sitting, f"The GM now uses the console. The GM {SIGHTED}")
    gm.looked = True


def add(sitting: Sitting, player: Player) -> Seat:
    check_newcomer(sitting, player)
    names = sitting.db.exec(select(Seat.name).where(Seat.game_id == sitting.game.id)).all()
    name = f"{GM}{sum(name.startswith(GM) for name in names) + 1}"
    sitting.db.add(Seat(game_id=sitting.game.id, name=name, player_id=player.id))
    sitting.reload()
    return sitting.gms[-1]


def check_newcomer(sitting: Sitting, player: Player | None) -> None:
    if sitting.is_gm(player):
        raise Declined(f"That person is a GM of {sitting.game.name} already.")
    if len(sitting.gms) >= MOST_GMS:
        raise Declined(f"A game has at most {MOST_GMS} GMs.")


def has_looked(sitting: Sitting, player: Player) -> bool:
    gm = sitting.gm_seat(player)
    return gm is not None and gm.looked
