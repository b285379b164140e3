"""Writes SVG elements as strings, with attributes only: the site's policy forbids styles."""

from functools import cache, lru_cache
from html import escape
from typing import Literal

from font_source_sans_pro import font_files_ttf
from PIL import ImageFont

Point = tuple[float, float]
Size = tuple[float, float]
Face = Literal["regular", "bold", "italic"]

INK = "#2b2620"
PAPER = "#faf5e6"
ALARM = "#c8102e"
FONT = "'Source Sans Pro', 'Source Sans 3', Helvetica, Arial, sans-serif"
FONTS: dict[Face, str] = {
    "regular": "SourceSansPro",
    "bold": "SourceSansProBold",
    "italic": "SourceSansProIt",
}

Value = str | float | None


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"  # adding 0 turns -0.0 into 0.0


def pair(point: Point) -> str:
    return f"{round(point[0], 1) + 0:g} {round(point[1], 1) + 0:g}"


@lru_cache(maxsize=4096)
def _attribute(key: str, value: str | float) -> str:
    written = escape(value) if isinstance(value, str) else number(value)
    return f' {key.rstrip("_").replace("_", "-")}="{written}"'


def tag(name: str, *children: str, d: Value = None, **attributes: Value) -> str:
    """Write an element. `stroke_width` becomes stroke-width, `class_` class; None is left out."""
    written = "".join([_attribute(*item) for item in attributes.items() if item[1] is not None])
    if d is not None:  # path data is long, so it is kept out of the cache
        written += f' d="{escape(str(d))}"'
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def stroke(d: str, colour: str, width: float, **attributes: Value) -> str:
    return tag("path", d=d, fill="none", stroke=colour, stroke_width=width, **attributes)


def transform(at: Point, scale: float) -> str:
    return f"translate({pair(at)})" + (f" scale({number(scale)})" if scale != 1 else "")


def put(at: Point, *children: str, scale: float = 1, **attributes: Value) -> str:
    """Group the children, and move their origin to `at`."""
    return tag("g", *children, transform=transform(at, scale), **attributes)


@cache
def _advances(face: Face) -> dict[str, int]:
    """Widths of letters, in thousandths of the type size."""
    font = ImageFont.truetype(font_files_ttf[FONTS[face]], 1000)
    return {letter: round(font.getlength(letter)) for letter in map(chr, range(32, 127))}


def width_of(words: str, size: float, face: Face) -> float:
    advances = _advances(face)
    return sum(advances.get(letter, 600) for letter in words) * size / 1000


@lru_cache(maxsize=2048)
def text(
    words: str,
    at: Point,
    size: float,
    face: Face = "regular",
    align: float = 0.5,
    room: float = 1000,
    **attributes: Value,
) -> str:
    """Write words. `at` is half-way up the capitals, and `align` of the way along the line.

    The length is fixed, so that the words take the same room in whichever font a browser has.
    """
    length = min(width_of(words, size, face), room)
    return tag(
        "text",
        escape(words),
        x=round(at[0] - length * align, 1),
        y=round(at[1] + size * 0.33, 1),
        font_size=size,
        font_weight="bold" if face == "bold" else None,
        font_style="italic" if face == "italic" else None,
        textLength=round(length, 1),
        lengthAdjust="spacingAndGlyphs",
        **attributes,
    )
