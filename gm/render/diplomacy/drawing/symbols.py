"""The pieces, each drawn around the origin."""

from functools import cache, lru_cache
from math import cos, pi, sin
from typing import Literal

from gm.render.diplomacy.drawing.powers import Emblem
from gm.render.svg import ALARM, INK, PAPER, pair, put, stroke, tag, text

GROWTH = "#0b7a3b"
FLAME = "#ffb01f"
SMOKE = "#3d4740"

HULLS = {
    "A": "M-12-10.5Q-5-10 0-13Q5-10 12-10.5V1Q12 9 0 13Q-12 9-12 1Z",
    "F": "M-16-3H-10V-6H-7L-6-12.5H-2L-2.5-6H1L2-12.5H6L5.5-6H9V-3L16-4.5L12 12H-12.5Z",
}
Badge = Literal["built", "lost", "hidden", "arrived", "dislodged"]
Icon = Literal["nuke", "scud", "posted", "incoming", "stopped"]


def star(points: int, outer: float, inner: float) -> str:
    turns = [(n * pi / points, inner if n % 2 else outer) for n in range(2 * points)]
    return "M" + "L".join(pair((r * sin(turn), -r * cos(turn))) for turn, r in turns) + "Z"


def _trefoil() -> str:
    def at(degrees: int, radius: float) -> str:
        return pair((radius * sin(degrees * pi / 180), radius * cos(degrees * pi / 180)))

    return "".join(
        f"M{at(d - 30, 1.2)}L{at(d - 30, 5.6)}A5.6 5.6 0 0 0 {at(d + 30, 5.6)}L{at(d + 30, 1.2)}Z"
        for d in (0, 120, 240)
    )


ICONS: dict[Icon, str] = {
    "nuke": _trefoil(),
    "scud": "M0-6.2Q2.4-3.5 2.1 1.5L4.4 5.6L1.2 4.4H-1.2L-4.4 5.6L-2.1 1.5Q-2.4-3.5 0-6.2Z",
    "posted": "M-5.8 0A5.8 5.6 0 0 1 5.8 0H1V5.6H-1V0Z",
    "incoming": "M-1.8-5.5H1.8V-.5H5L0 6L-5-.5H-1.8Z",
    "stopped": star(6, 6.3, 2.6),
}
BADGES: dict[Badge, tuple[str, str]] = {
    "built": (GROWTH, "M-3 0H3M0-3V3"),
    "lost": (ALARM, "M-2.4-2.4L2.4 2.4M2.4-2.4L-2.4 2.4"),
    "hidden": (SMOKE, "M-1.9-1.7C-1.7-4 2-4 2-1.7C2-.3 0-.4 0 .9M0 3.2v.1"),
    "arrived": (SMOKE, "M0-3.2V3M-2.6.5L0 3.2L2.6.5"),
    "dislodged": (ALARM, "M0-3.2V.6M0 3.2v.1"),
}


def badge(kind: Badge) -> str:
    colour, sign = BADGES[kind]
    return tag("circle", r=6, fill=colour, stroke="#fff") + stroke(sign, "#fff", 1.6)


@lru_cache(maxsize=512)
def unit(emblem: Emblem, kind: str, sign: Badge | None = None, gone: bool = False) -> str:
    """Draw a shield for an army or a ship for a fleet; hollow if the unit is gone."""
    colours = emblem.colours
    rim = ALARM if sign == "dislodged" else "#fff"
    fill, edge = (PAPER, colours.line) if gone else (colours.piece, INK)
    letters = colours.line if gone else colours.lettering
    halo = "" if gone else stroke(HULLS[kind], rim, 4 if sign == "dislodged" else 3)
    dashes = "2 2" if gone else None
    hull = tag("path", d=HULLS[kind], fill=fill, stroke=edge, stroke_dasharray=dashes)
    name = text(
        emblem.letters, (0, 4.5 if kind == "F" else -0.5), 15, "bold", room=22, fill=letters
    )
    return halo + hull + name + (put((11, -8.5), badge(sign)) if sign else "")


@lru_cache(maxsize=512)
def center(owner: Emblem | None, last_owner: Emblem | None = None) -> str:
    """Draw a centre. A neutral one's owner has no initial, and an unknown owner is None.

    An unknown one has the colours of the owner that it was last seen to have.
    """
    if owner and not owner.initial:
        ring = tag("circle", r=6, fill="#fff", stroke=INK, stroke_width=1.3)
        return ring + tag("circle", r=2.6, fill=INK)
    painted = owner or last_owner
    fill, letter = painted.colours[:2] if painted else (SMOKE, "#fff")
    disc = tag("circle", r=7.4, fill=fill, stroke=letter, stroke_width=1.1)
    return disc + text(
        owner.initial if owner else "?", (0, 0), 11.5, "bold", room=11.5, fill=letter
    )


def _plate(icon: Icon, caption: str, fill: str, ink: str, edge: str) -> str:
    width = 27 if caption else 15
    return (
        tag("rect", x=-width / 2, y=-7, width=width, height=14, rx=3.5, fill=fill, stroke=edge)
        + put((-6.8 if caption else 0, 0), tag("path", d=ICONS[icon], fill=ink))
        + (text(caption, (6, 0), 12, "bold", room=13, fill=ink) if caption else "")
    )


@lru_cache(maxsize=512)
def weapon(emblem: Emblem, icon: Icon, count: int | None = None, sign: Badge | None = None) -> str:
    """A weapon mark: the owner's initial, and how many if the viewer may know."""
    colours = emblem.colours
    caption = f"{emblem.initial}{count or ''}"
    if sign == "lost":
        hollow = _plate(icon, caption, PAPER, colours.line, colours.line)
        return hollow + stroke("M-13 6L13-6" if caption else "M-7 6L7-6", ALARM, 1.6)
    mark = _plate(icon, caption, colours.piece, colours.lettering, colours.lettering)
    return mark + (put((-12, -6), badge(sign), scale=0.7) if sign else "")


@lru_cache(maxsize=64)
def salvo(icon: Icon, nukes: int) -> str:
    """Draw how many nukes flew at a space, or were stopped there."""
    fill, ink = (ALARM, "#fff") if icon == "incoming" else ("#fff", "#0a5c8a")
    return _plate(icon, str(nukes), fill, ink, ink)


def cargo(icon: Icon) -> str:
    return tag("circle", r=7, fill=FLAME, stroke=INK) + tag("path", d=ICONS[icon], fill=INK)


@cache
def crater() -> str:
    return (
        tag("path", d=star(13, 14, 10.5), fill="#241d1a")
        + tag("circle", r=8.5, fill="#8a7466")
        + tag("circle", r=6.5, cy=1, fill="#120e0c")
    )


@cache
def blast() -> str:
    flame = tag("path", d=star(11, 14, 7.5), fill=FLAME, stroke=ALARM, stroke_width=1.3)
    return flame + tag("path", d=star(7, 7, 3.5), fill="#fff")


@lru_cache(maxsize=512)
def date(phase: str) -> str:
    """Draw the date on which a cloud lifts."""
    plate = tag("rect", x=-18, y=-7, width=36, height=14, rx=7, fill="#222a25")
    return plate + text(
        phase[0] + phase[1:-1].lstrip("0"), (0, 0), 11.5, "bold", room=30, fill="#e4f27a"
    )


@lru_cache(maxsize=512)
def last_seen(emblem: Emblem, kind: str, phase: str) -> str:
    """Draw a unit that was seen before the dark: hollow, over the date of the sighting."""
    plate = tag("rect", x=-14, y=-5, width=28, height=10, rx=2, fill=PAPER, stroke=SMOKE)
    when = text(phase[0] + phase[1:-1].lstrip("0"), (0, 0), 9.5, "bold", room=26)
    hollow = put((0, -5), unit(emblem, kind, gone=True), scale=0.9)
    return hollow + put((0, 10), plate, when)
