"""Measures Source Sans Pro, so that the drawing knows how wide its words are."""

from functools import cache

from font_source_sans_pro import font_files_ttf
from PIL import ImageFont

from gm.render.diplomacy.chart import Face

FONTS: dict[Face, str] = {
    "regular": "SourceSansPro",
    "bold": "SourceSansProBold",
    "italic": "SourceSansProIt",
}


@cache
def advances(face: Face) -> dict[str, int]:
    font = ImageFont.truetype(font_files_ttf[FONTS[face]], 1000)
    return {letter: round(font.getlength(letter)) for letter in map(chr, range(32, 127))}


def width(text: str, size: float, face: Face) -> float:
    return sum(advances(face)[letter] for letter in text) * size / 1000
