"""Draws the panels around the board: the turn and the dice, the players, and the key.

These are drawn for a canvas of PHONE_WIDTH, and scaled to the real one.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil

from gm.games.catan.engine.rules import Rules
from gm.games.catan.model.board import CITY, SETTLEMENT
from gm.games.catan.model.state import NOBODY, View
from gm.games.catan.model.words import plural
from gm.render.catan import figures, marks, pieces
from gm.render.catan.canvas import PHONE_WIDTH, Canvas, is_land
from gm.render.catan.scenery import COLOURS, DEEP, PLAIN, disc, good, picture, shape
from gm.render.picture import Group, group
from gm.render.svg import INK, PAPER, put, stroke, tag, text, width_of

MARGIN, SEAT_ROW, KEY_ROW, KEY_SIZE = 22, 84, 52, 28
KEY_TILE = "M0-24L21-12V12L0 24L-21 12V-12Z"
SPOTS = {
    1: ((0, 0),),
    2: ((-1, 1), (1, -1)),
    4: ((-1, -1), (1, 1), (-1, 1), (1, -1)),
}
SPOTS |= {3: SPOTS[1] + SPOTS[2], 5: SPOTS[1] + SPOTS[4], 6: (*SPOTS[4], (-1, 0), (1, 0))}

Entry = tuple[str, str]  # a picture, and its meaning


def heading(view: View) -> tuple[str, str]:
    table = view.table
    when = f"Round {table.round}" if table.round else "Set-up"
    if table.ending:
        return when, "Game over"
    return when, "" if table.on_turn == NOBODY else f"{table.seats[table.on_turn]} to play"


def top(view: View) -> Iterator[str]:
    """Draw the round and whose turn it is, on the right, clear of the site's zoom buttons."""
    (when, who), right = heading(view), PHONE_WIDTH - MARGIN
    yield text(when, (right, 36), 38, "bold", 1, fill=DEEP)
    if who:
        yield text(who, (right, 74), 29, align=1, room=170, fill=DEEP)


def dice(faces: Sequence[int]) -> Iterator[str]:
    """Draw the dice, above the foot of the board."""
    box = tag("rect", x=-27, y=-27, width=54, height=54, rx=10, fill=PAPER, stroke=DEEP)
    for at, face in enumerate(faces):
        spots = (disc(14 * x, 14 * y, 5.5, INK) for x, y in SPOTS[face])
        yield put((PHONE_WIDTH - 114 + 64 * at, -48), box, *spots, stroke_width=3, class_="die")


def _columns(view: View) -> int:
    return 4 if len(view.table.seats) == 4 else 3


def players_height(view: View) -> int:
    return SEAT_ROW * ceil(len(view.table.seats) / _columns(view)) + 12


def players(rules: Rules, view: View) -> Iterator[Group]:
    """Draw each player's public standing only, since a player may forward the picture."""
    table, columns = view.table, _columns(view)
    width = (PHONE_WIDTH - MARGIN) / columns
    for seat, name in enumerate(table.seats):
        hand = view.hands[seat] if table.ending and view.hands else None
        points = f"{rules.points(table, seat, hand)} pt, " if rules.goal or rules.awards else ""
        state = "out" if seat in table.out else points + plural(table.held[seat], "card")
        on_turn = seat == table.on_turn and not table.ending
        plate = tag("rect", x=-4, y=-38, width=width - 8, height=78, rx=12, fill="#eadfbd")
        yield group(
            plate if on_turn else "",
            group(pieces.building(SETTLEMENT, name), at=(34, 6), scale=1.1),
            text(name, (70, -16), 32, "bold", 0),
            text(state, (70, 18), 28, align=0, room=width - 88),
            at=(MARGIN - 6 + seat % columns * width, 50 + seat // columns * SEAT_ROW),
            class_="player",
            data_seat=name,
        )


def entries(rules: Rules, canvas: Canvas) -> Iterator[Entry]:
    """Yield the key's entries: the resources, and whatever else is on this board."""
    scene = canvas.scene
    for terrain, resource in rules.yields.items():
        name = rules.resources[resource]
        tile = shape(KEY_TILE, COLOURS.get(terrain, PLAIN), "none")
        yield tile + put((0, 0), good(name), scale=0.68), name
    yield put((0, 2), pieces.building(CITY, "White"), scale=0.6), "city"
    yield put((0, 0), pieces.corner("12"), scale=1.05), "corner"
    yield put((0, 0), disc(0, 0, 34, PAPER), marks.rolled_ring(), scale=0.5), "just rolled"
    yield pieces.glow("M-10 0H10", 18), "new"
    yield pieces.cross(), "lost"
    for kind, marker in {marker.kind: marker for marker in scene.markers}.items():
        if kind.startswith(figures.STOCKED):
            continue  # they have a strip of their own
        owned = figures.OWNED.get(kind)
        figure = owned("White") if owned else figures.figures(marker)[0]
        yield put((0, 0), figure, scale=0.55 if kind == "collapsed" else 0.72), kind
    if any(tile.terrain == "volcano" for tile in scene.tiles):
        yield put((0, 0), picture("volcano", ""), scale=0.55), "volcano"
    if not canvas.grows and any(tile.sunk and not is_land(tile) for tile in scene.tiles):
        yield disc(0, 0, 21, "#74aec8") + stroke("M-14 1q5-7 9 0t9 0t9 0", "#fff", 3), "sunk"


@lru_cache(maxsize=32)
def key(listed: tuple[Entry, ...]) -> tuple[str, int]:
    """Draw the key, and return it with its height."""
    x, y, parts = float(MARGIN), KEY_ROW // 2 + 6, []
    for figure, meaning in listed:
        width = 50 + width_of(meaning, KEY_SIZE, "regular")
        if x + width > PHONE_WIDTH - MARGIN / 2:
            x, y = MARGIN, y + KEY_ROW
        parts += [put((x + 21, y), figure), text(meaning, (x + 50, y), KEY_SIZE, align=0)]
        x += width + 22
    rule = stroke(f"M{MARGIN} 0H{PHONE_WIDTH - MARGIN}", "#d9cfb2", 2)
    return rule + "".join(parts), y + KEY_ROW // 2 + 8
