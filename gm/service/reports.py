"""A seat's report: its view, with all that it has been told since the last one."""

from typing import Literal

from msgspec.structs import replace

from gm.service import posts
from gm.service.posts import Post
from gm.service.sitting import Sitting, viewer_of
from gm.store.tables import Seat


def untold(seat: Seat) -> list[str]:
    words, seat.untold = seat.untold, []
    return words


def attach(
    sitting: Sitting, seat: Seat, post: Post, shows: Literal["report", "brief"] = "report"
) -> Post:
    viewer, head = viewer_of(seat), sitting.game.head
    facts = sitting.facts(viewer, seat.reported, head)
    seat.reported = head
    post = replace(post, lead=(*untold(seat), *post.lead))
    return posts.showing(post, shows, sitting.view(viewer), facts)


def send(sitting: Sitting, seat: Seat, post: Post) -> None:
    if seat.player_id is not None:
        posts.to_seat(sitting, seat, attach(sitting, seat, post))
