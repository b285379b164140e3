"""Paints a map from sprites, and codes it as a small PNG."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import sqrt

from PIL import Image, ImageColor, ImageOps

from gm.render import png_file, sprites
from gm.render.picture import Group, Part, Picture, Wash
from gm.render.svg import Point

LIVE = ("<!--live-->", "<!--/live-->")
PNG_WIDTH = 960
# A wide, detailed drawing keeps this scale, as far as these pixels allow.
PNG_SCALE = 0.75
PNG_PIXELS = 1_450_000
PNG_BYTES = 200_000
NARROWEST = 900  # a picture that has a plainer form is shrunk no further
# Colours, and how hard to compress. With fewer colours, the sea and the land become one.
CODINGS = ((256, 1), (112, 6))
SAMPLE = 3  # the palette is chosen from every third pixel of every third row

kept = sprites.Cache()


def paint(drawing: Picture | str) -> Image.Image:
    """Return a drawing's pixels. They do not depend on which sprites were at hand."""
    if isinstance(drawing, str):
        return _paint_document(drawing)
    left, top, width, height = drawing.box
    scale = _scale(width, height, drawing.detailed)
    image = Image.new("RGB", (round(width * scale), round(height * scale)), drawing.ground)
    _paint_parts(image, drawing.parts, (-left * scale, -top * scale), scale)
    return image


def png(drawing: Picture | str) -> bytes:
    """Return a drawing in at most `PNG_BYTES`. It gives up colours, then size, then detail."""
    image = paint(drawing)
    specimen = drawing.specimen if isinstance(drawing, Picture) else None
    while (coded := _coded(image, specimen)) is None:
        image = ImageOps.scale(image, 0.85, Image.Resampling.BOX)
        if image.width < NARROWEST and isinstance(drawing, Picture) and drawing.plainer:
            return png(drawing.plainer.draw())
    return coded


def _coded(image: Image.Image, specimen: Picture | None) -> bytes | None:
    for colours, effort in CODINGS:
        palette = _kept_palette(specimen, colours) if specimen else _palette(image, colours)
        coded = png_file.write(image.quantize(palette=palette, dither=Image.Dither.NONE), effort)
        if len(coded) <= PNG_BYTES:
            return coded
    return None


def _palette(image: Image.Image, colours: int) -> Image.Image:
    """Return a small image that has a palette for this one, which is how Pillow takes a palette."""
    sample = ImageOps.scale(image, 1 / SAMPLE, Image.Resampling.NEAREST)
    return sample.quantize(colours, Image.Quantize.FASTOCTREE)


@lru_cache(maxsize=8)
def _kept_palette(specimen: Picture, colours: int) -> Image.Image:
    """Return a specimen's palette. Pillow remembers its lookups, so it is quicker used again."""
    return _palette(paint(specimen), colours)


def _scale(width: float, height: float, detailed: bool) -> float:
    if detailed:
        return max(PNG_WIDTH / width, min(PNG_SCALE, sqrt(PNG_PIXELS / (width * height))))
    return PNG_WIDTH / width


def _paint_parts(image: Image.Image, parts: Sequence[Part], origin: Point, scale: float) -> None:
    # A sprite lands on the nearest whole pixel, so that one rasterising serves every place.
    x, y = round(origin[0]), round(origin[1])
    for part in parts:
        match part:
            case str():
                _paste(image, kept.get(sprites.of_piece, part, scale), x, y)
            case Group():
                across, down = part.at or (0, 0)
                moved = (origin[0] + across * scale, origin[1] + down * scale)
                _paint_parts(image, part.parts, moved, scale * part.scale)
            case Wash() if part.opacity:
                shade = f'<path d="{part.outline}" fill-opacity="{part.opacity:.2f}"/>'
                colour = ImageColor.getrgb(part.colour)
                for left, top, mask, _ in kept.get(sprites.of_shade, shade, scale):
                    # Pasting a plain image is twice as fast as pasting its colour.
                    image.paste(Image.new("RGB", mask.size, colour), (x + left, y + top), mask)


def _paint_document(document: str) -> Image.Image:
    """Paint a map that came as SVG, in three layers if it has the marks of `LIVE`."""
    opening = document[: document.index(">", document.index("<svg")) + 1]
    layers = [document]
    before, marked, rest = document.partition(LIVE[0])
    if marked:
        live, _, after = rest.partition(LIVE[1])
        # The title shows in no pixel, and changes with the phase.
        under = re.sub("<title>.*?</title>", "", before, count=1)
        layers = [f"{under}</svg>", f"{opening}{live}</svg>", opening + after]
    width, height = sprites.parse(layers[-1]).int_size()
    scale = _scale(width, height, "data-detailed" in opening)
    image = Image.new("RGB", (round(width * scale), round(height * scale)), "white")
    for layer in layers:
        _paste(image, kept.get(sprites.of_document, layer, scale), 0, 0)
    return image


def _paste(image: Image.Image, sprite: sprites.Sprite, x: int, y: int) -> None:
    for left, top, pixels, mask in sprite:
        image.paste(pixels, (x + left, y + top), mask)
