"""Draws roads, buildings and the numbers of corners, with what has changed among them.

Each seat has a colour and an emblem, so that seats can be told apart without colour.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from math import atan2, degrees
from typing import NamedTuple

from gm.games.catan.display.scene import Piece
from gm.games.catan.model import facts
from gm.games.catan.model.board import CITY, ROAD, SETTLEMENT
from gm.games.catan.model.words import Names
from gm.render.catan.canvas import Canvas, beside, is_land
from gm.render.catan.scenery import disc, shape
from gm.render.picture import Group, Part, group
from gm.render.svg import ALARM, INK, PAPER, put, stroke, tag, text

GLOW = "#fff23d"


class SeatStyle(NamedTuple):
    colour: str
    ink: str
    emblem: str  # about 16 across


class PieceArt(NamedTuple):
    """How an expansion's kind of piece is drawn, centred on the origin."""

    outline: str  # for its glow and its ghost; on an edge it is turned to lie along it
    draw: Callable[[Piece, float], str]  # given the angle of its edge, or 0 on a corner
    on_top: bool = False  # it lies over the corner's number or building, and not under


SEAT_STYLES = {
    "Red": SeatStyle("#d21f26", "#fff", "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0"),
    "Blue": SeatStyle("#1747b8", "#fff", "M0-9L9 6H-9Z"),
    "White": SeatStyle("#ffffff", INK, "M-6-6h12v12h-12z"),
    "Orange": SeatStyle("#ff9a14", INK, "M0-9L8 0L0 9L-8 0Z"),
    "Green": SeatStyle("#0b8a5c", "#fff", "M-2.5-8h5v5.5h5.5v5h-5.5v5.5h-5v-5.5h-5.5v-5h5.5z"),
    "Brown": SeatStyle("#4f2c16", "#fff", "M-8-7h16v5h-16zM-8 2h16v5h-16z"),
}
WALLS = {
    SETTLEMENT: "M-22 24V-9H-27L0-35L27-9H22V24Z",
    CITY: "M-30 27V-34h12v9h9v-9h18v9h9v-9h12V27Z",
}
OUTLINES = WALLS | {ROAD: "M-34-10H34V10H-34Z"}


@cache
def emblem(seat: str) -> str:
    return tag("path", d=SEAT_STYLES[seat].emblem, fill=SEAT_STYLES[seat].ink)


@lru_cache(maxsize=1024)
def building(kind: str, seat: str, name: str = "") -> str:
    colour, ink, _ = SEAT_STYLES[seat]
    city = kind == CITY
    y, size, room = (11, 32, 52) if city else (8, 30, 40)
    number = text(name, (0, y), size, "bold", room=room, fill=ink, class_="name")
    return (
        shape(WALLS[kind], colour, "#17130e", 3.5)
        + put((0, -15), emblem(seat), scale=1 if city else 0.92)
        + (number if name else "")
    )


@lru_cache(maxsize=1024)
def corner(name: str, ashore: bool = True) -> str:
    plate = disc(0, 0, 19.5, PAPER if ashore else "#dceef4", "#9c8a5e" if ashore else None, 1.5)
    return plate + text(name, (0, 0), 29, "bold", room=37, fill="#4a4132", class_="name")


@lru_cache(maxsize=256)
def road(seat: str, turn: float = 0, length: float = 100) -> str:
    """Draw a road through the origin, at this angle."""
    line, colour = f"M{-length / 2:g} 0H{length / 2:g}", SEAT_STYLES[seat].colour
    bed = stroke(line, "#17130e", 24) + stroke(line, colour, 18)
    return tag("g", bed, transform=f"rotate({turn:.0f})") + put((0, 0), emblem(seat), scale=0.9)


def glow(d: str, width: float) -> str:
    return stroke(d, "#8a6d00", width + 4) + stroke(d, GLOW, width)


def cross() -> str:
    d = "M-9-9L9 9M9-9L-9 9"
    return stroke(d, "#fff", 11) + stroke(d, ALARM, 6)


def _size(canvas: Canvas) -> float:
    """Return the scale of buildings, capped so that a city does not hide a hex's letter."""
    return 1.2 if canvas.is_wide else min(canvas.boost, 1.08)


def _on_edge(piece: Piece) -> bool:
    return len(piece.corners) == 2


def _turn(canvas: Canvas, piece: Piece) -> int:
    (ax, ay), (bx, by) = (canvas.corners[end] for end in piece.corners)
    return round(degrees(atan2(by - ay, bx - ax)))


def _shape(canvas: Canvas, piece: Piece, art: Mapping[str, PieceArt]) -> tuple[str, str]:
    """Return a piece's outline, and the transform that goes with it."""
    outline = art[piece.kind].outline if piece.kind in art else OUTLINES[piece.kind]
    if _on_edge(piece):
        return outline, f"rotate({_turn(canvas, piece)})"
    return outline, f"scale({_size(canvas):.2f})"


def changes(names: Names, news: Sequence[facts.Fact]) -> tuple[set[Piece], set[Piece]]:
    """Return the pieces that came, and those that went."""

    def piece(kind: str, seat: int, place: int) -> Piece:
        corners = names.frame.ends[place] if kind in names.edge_pieces else (place,)
        return Piece(kind, names.seats[seat], corners)

    came, went = set[Piece](), set[Piece]()
    for fact in news:
        match fact:
            case facts.Placed():
                came.add(piece(fact.piece, fact.seat, fact.place))
            case facts.Removed():
                went.add(piece(fact.piece, fact.seat, fact.place))
            case facts.Reduced():
                went.add(piece(CITY, fact.seat, fact.place))
            case facts.Moved():
                went.add(piece(fact.piece, fact.seat, fact.origin))
                came.add(piece(fact.piece, fact.seat, fact.place))
    return came, went


def pieces(
    canvas: Canvas, came: set[Piece], went: set[Piece], art: Mapping[str, PieceArt]
) -> Iterator[Group]:
    def place(piece: Piece, *parts: Part, kind: str = "") -> Group:
        name = "-".join(map(str, piece.corners))
        at = canvas.middle(piece.corners)
        return group(*parts, at=at, class_=kind or piece.kind, data_in=name, data_seat=piece.seat)

    def others(on_top: bool) -> Iterator[Group]:
        for piece in standing:
            if piece.kind in art and art[piece.kind].on_top == on_top:
                if _on_edge(piece):
                    yield place(piece, art[piece.kind].draw(piece, _turn(canvas, piece)))
                else:
                    figure = art[piece.kind].draw(piece, 0)
                    yield place(piece, group(figure, at=(0, 0), scale=_size(canvas)))

    standing = canvas.scene.pieces
    gone = sorted(went.difference(standing), key=lambda p: (p.corners, p.kind, p.seat))
    for piece in gone:
        d, transform = _shape(canvas, piece, art)
        colour = SEAT_STYLES[piece.seat].colour
        ghost = shape(
            d, colour, INK, 3, fill_opacity=0.4, stroke_dasharray="5 7", transform=transform
        )
        yield place(piece, ghost, kind="ghost")
    for piece in standing:
        if piece in came:
            d, transform = _shape(canvas, piece, art)
            yield place(piece, tag("g", glow(d, 17), transform=transform), kind="new")
    land = [set(tile.corners) for tile in canvas.shown if is_land(tile)]
    for piece in standing:
        if piece.kind == ROAD:
            turn, afloat = _turn(canvas, piece), not any(six >= {*piece.corners} for six in land)
            yield place(piece, bridge(turn) if afloat else "", road(piece.seat, turn))
    yield from others(on_top=False)
    built = {piece.corners[0]: piece for piece in standing if piece.kind in WALLS}
    shore = set[int]().union(*land)
    for number in canvas.scene.named_corners:
        if number not in built:
            plate = corner(str(number), number in shore)
            yield group(plate, at=canvas.corners[number], scale=canvas.lettering, class_="corner")
    for number, piece in sorted(built.items()):
        house = building(piece.kind, piece.seat, str(number))
        yield place(piece, group(house, at=(0, 0), scale=_size(canvas)))
    yield from others(on_top=True)
    for piece in gone:
        at = canvas.middle(piece.corners)
        yield group(cross(), at=at if _on_edge(piece) else beside(at, 24, -24), class_="lost")


def bridge(turn: int) -> str:
    """Draw the planks that a road over water lies on."""
    deck = shape("M-28-19H28V19H-28Z", "#c99a5b", "#5b3717", 3)
    boards = stroke("".join(f"M{x}-19V19" for x in range(-18, 19, 12)), "#5b3717", 2)
    return tag("g", deck, boards, transform=f"rotate({turn})", class_="bridge")
