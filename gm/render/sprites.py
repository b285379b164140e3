"""Rasterises pieces of SVG, and keeps the latest within a fixed amount of memory."""

import re
from collections import OrderedDict
from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from itertools import product
from math import ceil, floor, prod
from pathlib import Path
from typing import NamedTuple

import resvg
from font_source_sans_pro import font_files_ttf
from PIL import Image

from gm.render.picture import STYLE, XMLNS
from gm.render.svg import FONTS, tag

MOST_BYTES = 24_000_000
TILE = 96  # pixels along a side
BAND = 3 * TILE  # rows rasterised at once; whole large layers would swell the heap for good
TILE_BYTES = 700  # what a tile takes besides its pixels
FAR = 10_000  # more than any piece reaches from its origin
OVERHANG = 3  # how far ink may reach past the box of its letters

_STROKE_WIDTH = re.compile(r'stroke-width="([\d.]+)"')
_SCALE = re.compile(r"scale\(([\d.]+)\)")
_OPENING = tag("svg", "", xmlns=XMLNS, **STYLE).removesuffix("</svg>")


class Tile(NamedTuple):
    """Part of a sprite, and how many pixels it lies from the sprite's origin."""

    left: int
    top: int
    pixels: Image.Image
    mask: Image.Image | None  # None if it hides all that is under it


Sprite = tuple[Tile, ...]
Maker = Callable[[str, float], Sprite]


class Cache:
    """The sprites last used. Each is known by all that it is made from, and by nothing else."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self.most_bytes, self.bytes = most_bytes, 0
        self._kept: OrderedDict[tuple[Maker, str, float], Sprite] = OrderedDict()

    def get(self, make: Maker, source: str, scale: float) -> Sprite:
        key = (make, source, scale)
        if (sprite := self._kept.get(key)) is not None:
            self._kept.move_to_end(key)
            return sprite
        sprite = self._kept[key] = make(source, scale)
        self.bytes += _weight(source, sprite)
        while self.bytes > self.most_bytes:
            (_, oldest, _), dropped = self._kept.popitem(last=False)
            self.bytes -= _weight(oldest, dropped)
        return sprite


def _weight(source: str, sprite: Sprite) -> int:
    images = (tile.pixels for tile in sprite)
    sizes = (image.width * image.height * (1 if image.mode == "L" else 4) for image in images)
    return len(source) + sum(sizes) + TILE_BYTES * (len(sprite) + 1)


def of_piece(piece: str, scale: float) -> Sprite:
    """Rasterise a piece of SVG around its origin."""
    # resvg measures only so: an SVG without a size ends where its shapes do, less their strokes.
    turned = f'{_OPENING}<g transform="matrix(-1 0 0 -1 {FAR} {FAR})">{piece}</g></svg>'
    margin = _margin(piece)
    left, top = (floor((FAR - end - margin) * scale) for end in parse(turned).int_size())
    tree = parse(f'{_OPENING}<g transform="translate({FAR} {FAR})">{piece}</g></svg>')
    right, bottom = (ceil((end - FAR + margin) * scale) for end in tree.int_size())
    if right <= left or bottom <= top:
        return ()
    return tuple(_render(tree, scale, -FAR * scale, (left, top, right, bottom)))


def _margin(piece: str) -> float:
    """Return how far a piece's ink may reach past its shapes. Joins are round."""
    widest = max(map(float, _STROKE_WIDTH.findall(piece)), default=1)
    enlarged = prod(max(float(scale), 1) for scale in set(_SCALE.findall(piece)))
    return (widest / 2 + (OVERHANG if "<text" in piece else 0)) * enlarged + 1


def of_shade(piece: str, scale: float) -> Sprite:
    """Rasterise only how much a piece covers each pixel, which takes a quarter of the memory."""
    masks = ((tile, tile.pixels.getchannel("a")) for tile in of_piece(piece, scale))
    return tuple(tile._replace(pixels=mask, mask=mask) for tile, mask in masks)


def of_document(document: str, scale: float) -> Sprite:
    """Rasterise a whole SVG, with its top left corner for the origin."""
    tree = parse(document)
    width, height = (round(length * scale) for length in tree.int_size())
    return tuple(_render(tree, scale, 0, (0, 0, width, height)))


def parse(document: str) -> resvg.usvg.Tree:
    # Options cannot pass between threads, so they are not kept. They name no system fonts, so
    # that every machine draws the same picture.
    options = resvg.usvg.Options.default()
    for font in _fonts() if "text" in document else ():
        options.load_font_data(font)
    return resvg.usvg.Tree.from_str(document, options)


@cache
def _fonts() -> list[bytes]:
    # A font loaded as a file would be read again for every word.
    return [Path(font_files_ttf[font]).read_bytes() for font in FONTS.values()]


def _render(
    tree: resvg.usvg.Tree, scale: float, shift: float, box: tuple[int, int, int, int]
) -> Iterator[Tile]:
    """Rasterise what lies in a box of pixels, once the tree is scaled and shifted both ways."""
    left, top, right, bottom = box
    for y in range(top, bottom, BAND):
        size = (right - left, min(BAND, bottom - y))
        png = resvg.render(tree, (scale, 0, shift - left, 0, scale, shift - y), bg_size=size)
        yield from _tiles(Image.open(BytesIO(png), formats=["PNG"]), left, y)


def _tiles(image: Image.Image, left: int, top: int) -> Iterator[Tile]:
    """Cut an image up, and keep only what shows: most of a layer of names or an arrow is clear."""
    for y, x in product(range(0, image.height, TILE), range(0, image.width, TILE)):
        square = image.crop((x, y, min(x + TILE, image.width), min(y + TILE, image.height)))
        if box := square.getbbox():
            pixels = square.crop(box).convert("RGBa")  # premultiplied, it pastes thrice as fast
            is_opaque = pixels.getchannel("a").getextrema() == (255, 255)
            yield Tile(left + x + box[0], top + y + box[1], pixels, None if is_opaque else pixels)
