"""What waits for a viewer, as marks on a game's tabs and on My games. It costs no query."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from gm.games.api import GM
from gm.service.admin.overrides import proposals
from gm.service.press import unread
from gm.service.running import votes
from gm.web.common import held_press, visits


class Marks(Struct, frozen=True, kw_only=True):
    """What waits for a seat, besides its orders."""

    press: int = 0  # unread messages
    held: bool = False  # press of its own, which was not sent
    proposal: bool = False  # the GM's, which this seat is to approve or reject
    offer: bool = False
    draw: bool = False  # one is proposed, and the seat has neither voted nor looked

    def any(self) -> bool:
        return self != Marks()


def of(visit: visits.Visit) -> Marks:
    game, seat = visit.game, visit.seat
    if seat is None:
        return Marks()
    press = unread.total(visit.held_seat())
    if seat.name == GM or not game.started or game.is_broken:
        return Marks(press=press)
    return Marks(
        press=press,
        held=held_press.of(seat) is not None,
        proposal=proposals.waits_for(game, seat),
        offer=seat.name in game.invited(),
        draw=votes.has_unseen_proposal(game, seat),
    )


def unread_as_gm(visit: visits.Visit) -> int:
    """Count the press that waits in the GM's seat of a player who also runs the game."""
    if visit.seat is None or visit.seat.name == GM:
        return 0
    return sum(unread.total(gm) for gm in visit.game.gms if gm.player_id == visit.seat.player_id)


@contextmanager
def reading_press(slug: str, name: str, conversation: str) -> Iterator[visits.Visit]:
    """Open a visit that shows a conversation. It locks only if there is a mark to clear."""
    with visits.reading(slug, name) as visit:
        if conversation not in visit.held_seat().unread_press:
            yield visit
            return
    with visits.writing(slug, name) as visit:
        unread.clear(visit.held_seat(), conversation)
        yield visit


@contextmanager
def reading_votes(slug: str, name: str) -> Iterator[visits.Visit]:
    """Open a visit that shows the proposed draws, and clear their mark."""
    with visits.reading(slug, name) as visit:
        if not (visit.seat and visit.seat.unseen_draw):
            yield visit
            return
    with visits.writing(slug, name) as visit:
        visit.own_seat().unseen_draw = False
        yield visit
