"""A map as a tree of parts. It is written as SVG here, and painted as pixels by `raster`.

A part that is a string is a piece of SVG that stands by itself. It is rasterised once and then
pasted wherever it recurs, so a piece should be drawn around the origin and moved by `group`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import singledispatch
from hashlib import sha256
from html import escape
from typing import Generic, NamedTuple, TypeVar

from gm.render.svg import FONT, INK, Point, Value, number, tag, transform

T = TypeVar("T")

XMLNS = "http://www.w3.org/2000/svg"
# What every part inherits.
STYLE: dict[str, Value] = {
    "font_family": FONT,
    "fill": INK,
    "stroke_linejoin": "round",
    "stroke_linecap": "round",
}
# A shorter piece takes hardly more bytes than a reference to it.
SHORTEST_REUSED = 90
LONGEST = 249_999  # bytes of SVG, for a picture that has a plainer form

# Attributes for a page's scripts, such as `class`. They change no pixel.
Hooks = tuple[tuple[str, Value], ...]


class Group(NamedTuple):
    parts: tuple["Part", ...]
    at: Point | None
    scale: float
    hooks: Hooks


class Wash(NamedTuple):
    """An area under one even colour, or under "none". All its colours share one rasterising."""

    outline: str
    colour: str
    opacity: float
    tooltip: str
    hooks: Hooks


@dataclass(frozen=True)
class Deferred(Generic[T]):
    """Something that is drawn only if it is needed. It plays no part in comparing pictures."""

    draw: Callable[[], T] = field(compare=False)


# What is deferred shows in no pixel, such as the shapes that take taps.
Part = str | Group | Wash | Deferred[str]


class Picture(NamedTuple):
    title: str
    box: tuple[int, int, int, int]  # left, top, width, height
    ground: str  # the colour under everything
    parts: tuple[Part, ...]
    hooks: Hooks = ()
    detailed: bool = False  # a wide one is worth a wider PNG
    plainer: "Deferred[Picture] | None" = None  # stands in where this one takes too many bytes
    specimen: "Picture | None" = None  # stands for many pictures, which share its palette


@singledispatch
def shown(view: object) -> object:
    """Return a view without what its map never shows. A game registers its own type of view."""
    return view


def group(*parts: Part, at: Point | None = None, scale: float = 1, **hooks: Value) -> Group:
    """Group the parts, and move their origin to `at`."""
    # The scale is rounded as SVG is written.
    return Group(tuple(filter(None, parts)), at, round(scale, 2), tuple(hooks.items()))


def as_svg(picture: Picture) -> str:
    svg = _whole(picture)
    if picture.plainer and len(svg.encode()) > LONGEST:
        return _whole(picture.plainer.draw())
    return svg


def _whole(picture: Picture) -> str:
    """Write a picture. A piece that recurs is defined once."""
    counts = Counter(_pieces(picture.parts))
    reused = (p for p, count in counts.items() if count > 1 and len(p) >= SHORTEST_REUSED)
    # Named for its content, so that two maps on one page cannot disagree about it.
    names = {piece: "p" + sha256(piece.encode()).hexdigest()[:8] for piece in reused}
    uses = {piece: tag("use", href=f"#{name}") for piece, name in names.items()}

    def written(part: Part) -> str:
        match part:
            case str():
                return uses.get(part, part)
            case Group(parts, at, scale, hooks):
                moving = transform(at, scale) if at else None
                return tag("g", *map(written, parts), transform=moving, **dict(hooks))
            case Wash(outline, colour, opacity, tooltip, hooks):
                title = tag("title", escape(tooltip)) if tooltip else ""
                paint: dict[str, Value] = {"fill": colour, "fill_opacity": opacity or None}
                return tag("path", title, **dict(hooks), **paint, d=outline)
            case Deferred():
                return part.draw()

    left, top, width, height = picture.box
    return tag(
        "svg",
        tag("title", escape(picture.title)),
        tag("defs", *(tag("g", piece, id=name) for piece, name in names.items())),
        tag("rect", x=left, y=top, width=width, height=height, fill=picture.ground),
        *map(written, picture.parts),
        xmlns=XMLNS,
        viewBox=" ".join(map(number, picture.box)),
        class_="map",
        role="img",
        **dict(picture.hooks),
        **STYLE,
    )


def _pieces(parts: Sequence[Part]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, str):
            yield part
        elif isinstance(part, Group):
            yield from _pieces(part.parts)
