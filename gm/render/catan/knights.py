"""Draws what Cities & Knights adds: knights, walls, metropolises, the event die and the tracks."""

from collections.abc import Iterator
from functools import cache

from gm.games.catan.display.scene import Piece
from gm.games.catan.knights import facts, state
from gm.games.catan.knights.rules import GATES, KnightsRules
from gm.games.catan.knights.state import KNIGHT, LAST_STEP, TRACKS, WALL
from gm.games.catan.model.state import SETUP
from gm.render.catan import panels
from gm.render.catan.canvas import PHONE_WIDTH, beside
from gm.render.catan.drawing import Drawing
from gm.render.catan.panels import MARGIN, SPOTS
from gm.render.catan.pieces import SEAT_STYLES, PieceArt, cross, emblem
from gm.render.catan.scenery import disc, shape
from gm.render.picture import Part, group
from gm.render.svg import ALARM, INK, PAPER, put, stroke, tag, text

EDGE, GOLD, STONE = "#17130e", "#ffd21f", "#cfcabd"
TRACK_COLOURS = dict(zip(TRACKS, ("#1f8a3b", "#d9a400", "#2a62c9"), strict=True))
SHIELD = "M-27-37H27V6Q27 31 0 41Q-27 31-27 6Z"
WINDOW = "M-19 0a19 19 0 1 0 38 0a19 19 0 1 0-38 0Z"  # in a shield, for its corner's number
RAMPART = "M-39 38V-6h10v8h58v-8h10V38Z"
BARBARIAN_ROW, TRACK_ROW = 66, 44
VOYAGE = (MARGIN + 280, MARGIN + 630)  # the ends of the barbarians' track


@cache
def knight(seat: str, strength: int, active: bool) -> str:
    """Draw a shield with a stud for each point of strength. An active one has a golden crest."""
    body = tag("path", d=SHIELD + WINDOW, fill=SEAT_STYLES[seat].colour, fill_rule="evenodd")
    crest = shape("M-27-37L-22-49L-11-40L0-52L11-40L22-49L27-37Z", GOLD, EDGE, 3) if active else ""
    band = shape("M-27-37H27V-20H-27Z", GOLD if active else "#57534b", EDGE, 3)
    studs = (
        disc(17 * (at - (strength - 1) / 2), -28.5, 6.5, EDGE if active else "#fff")
        for at in range(strength)
    )
    badge = put((0, 28), emblem(seat), scale=0.8)
    return "".join((crest, body, stroke(SHIELD, EDGE, 3.5), band, *studs, badge))


def wall(piece: Piece, turn: float) -> str:
    return shape(RAMPART, STONE, EDGE, 3.5) + stroke(
        "M-39 19H39M-21 28V38M0 28V38M21 28V38", EDGE, 2
    )


def gate(track: str) -> str:
    """Draw a track's gate, lettered so that it can be told without colour."""
    towers = shape("M-20 18V-20h10v7h5v-7h10v7h5v-7h10V18Z", TRACK_COLOURS[track], EDGE, 3)
    return towers + text(track[0].upper(), (0, 3), 28, "bold", fill="#fff")


def longship() -> str:
    hull = shape("M-24-2Q-20 8-12 8H12Q20 8 24-2Q24 19 10 19H-10Q-24 19-24-2Z", EDGE, EDGE, 2)
    return hull + stroke("M0-22V8", EDGE, 3) + shape("M-14-19H14Q18-8 14 2H-14Q-10-8-14-19Z", ALARM)


def _die(colour: str, *face: str) -> str:
    box = tag("rect", x=-27, y=-27, width=54, height=54, rx=10, fill=colour, stroke=EDGE)
    return box + "".join(face)


class KnightsDrawing(Drawing):
    piece_art = {
        **Drawing.piece_art,
        WALL: PieceArt(RAMPART, wall),
        KNIGHT: PieceArt(SHIELD, lambda piece, turn: ""),  # `figures` knows its strength and state
    }

    def figures(self) -> Iterator[Part]:
        table, canvas, cities = self.view.table, self.canvas, self.view.table.pieces.cities
        scale = min(canvas.lettering, 1.3)
        for seat, name in enumerate(table.seats):
            for corner, _, strength, active in state.knights_of(table, seat):
                data = {"data_in": str(corner), "data_seat": name, "data_strength": str(strength)}
                kind = "shield active" if active else "shield"
                shield = knight(name, strength, active)
                yield group(shield, at=canvas.corners[corner], scale=scale, class_=kind, **data)
        for track in TRACKS:
            if corner := state.metropolis(table, track)[1]:
                at = beside(canvas.corners[corner], -24 * scale, -27 * scale)
                yield group(
                    gate(track), at=at, scale=0.95 * scale, class_="metropolis", data_in=str(corner)
                )
        for fact in self.facts:
            if isinstance(fact, facts.Pillaged) and fact.corner not in cities[fact.seat]:
                yield group(cross(), at=beside(canvas.corners[fact.corner], 24, -24), class_="lost")
        yield from super().figures()  # last, so that no shield hides the letter of a hex

    def dice(self) -> Iterator[str]:
        red, yellow, event = state.DICE.of(self.view.table)
        if not event:
            return
        dice = [
            _die(colour, *(disc(14 * x, 14 * y, 5.5, ink) for x, y in SPOTS[face]))
            for face, colour, ink in ((red, ALARM, "#fff"), (yellow, GOLD, INK))
        ]
        dice.append(_die(PAPER, gate(GATES[event]) if event in GATES else longship()))
        for at, die in enumerate(dice):
            yield put((PHONE_WIDTH - 170 + 60 * at, -48), die, stroke_width=3, class_="die")

    def barbarians(self) -> Part:
        """Draw the barbarians' track, and their strength beside the defence."""
        table, y = self.view.table, BARBARIAN_ROW / 2 + 6
        step, strength = state.BARBARIANS.of(table)[state.STEP], state.barbarian_strength(table)
        defence = sum(state.defence(table, seat) for seat in table.order_from(0))
        stops = [VOYAGE[0] + (VOYAGE[1] - VOYAGE[0]) * n / LAST_STEP for n in range(LAST_STEP + 1)]
        odds = f"{strength} against {defence} defence"
        if isinstance(self.rules, KnightsRules) and not self.rules.barbarians_in_play(table):
            return text("The barbarians are removed", (MARGIN, y), 30, "bold", 0)
        return group(
            text(f"Barbarians {step} of {LAST_STEP}", (MARGIN, y), 30, "bold", 0, room=245),
            stroke(f"M{VOYAGE[0]} {y:g}H{VOYAGE[1]}", "#8dc3d9", 12),
            *(disc(x, y, 8, PAPER, INK) for x in stops[:-1]),
            disc(stops[-1], y, 14, ALARM, INK),
            group(longship(), at=(stops[step], y - 4), scale=1.1),
            text(
                odds, (VOYAGE[1] + 36, y), 30, "bold", 0, fill=ALARM if strength > defence else INK
            ),
            class_="barbarians",
        )

    def levels(self) -> Iterator[Part]:
        """Draw a row for each track, with every player's level on it."""
        table, left = self.view.table, MARGIN + 190
        width = (PHONE_WIDTH - MARGIN - left) / len(table.seats)
        for row, track in enumerate(TRACKS):
            y = BARBARIAN_ROW + TRACK_ROW * row + 30
            yield put((MARGIN + 18, y), gate(track), scale=0.85)
            yield text(track.capitalize(), (MARGIN + 48, y), 30, align=0)
            for seat, name in enumerate(table.seats):
                level, at = state.level(table, seat, track), (left + width * seat + 18, y)
                badge = disc(0, 0, 17, SEAT_STYLES[name].colour, EDGE) + emblem(name)
                number = text(str(level), (26, 0), 32, "bold" if level else "regular", 0)
                yield group(badge, number, at=at, class_="level", data_seat=name)

    def strips(self) -> Iterator[tuple[Part, int]]:
        yield from super().strips()
        if self.view.table.stage != SETUP:
            height = BARBARIAN_ROW + TRACK_ROW * len(TRACKS) + 10
            yield group(self.barbarians(), *self.levels()), height

    def key(self) -> Iterator[panels.Entry]:
        yield from super().key()
        table = self.view.table
        if table.pieces.owners(KNIGHT):
            yield put((0, 6), knight("White", 2, True), scale=0.44), "active, strength 2"
            yield put((0, 0), knight("White", 1, False), scale=0.48), "inactive"
        if table.pieces.owners(WALL):
            yield put((0, -8), wall(Piece(WALL, "White", ()), 0), scale=0.5), "wall"
        if any(state.METROPOLIS.of(table)):
            yield gate(state.SCIENCE), "metropolis"
