"""Painting from sprites: the picture is right, and the cache is bounded and tells nothing."""

from io import BytesIO
from itertools import cycle

import pytest
from msgspec.structs import replace
from PIL import Image, ImageChops, ImageFilter, ImageStat

from gm.games.diplomacy.boards import catalogue
from gm.render import maps, raster, sprites
from gm.render.diplomacy.drawing import symbols
from gm.render.picture import Group, Picture, as_svg, group
from gm.render.svg import ALARM, stroke, tag, text
from tests.render.test_catan_map import seen
from tests.render.test_map_any_board import busy
from tests.render.test_map_boards import bombed, crowded, opening, units

BOARDS = {
    "bombed": bombed,
    "schematic": lambda: busy(catalogue.load("pure")),
    "knights": lambda: seen("cities-and-knights"),
    "seafarers": lambda: seen("seafarers"),
}


def fresh_png(*board):
    return raster.png(maps.drawing(*board))


def on_whole_pixels(parts, origin, scale):
    """The parts, each moved to where its sprite lands."""
    nudge = [(round(at) - at) / scale for at in origin]
    for part in parts:
        if isinstance(part, Group):
            moved = [at + step * scale for at, step in zip(origin, part.at or (0, 0), strict=True)]
            yield part._replace(parts=tuple(on_whole_pixels(part.parts, moved, scale * part.scale)))
        else:
            yield group(part, at=tuple(nudge))


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_sprites_give_the_picture_that_one_pass_over_the_svg_would(board):
    picture = maps.drawing(*board())
    painted, (left, top, width, _) = raster.paint(picture), picture.box
    scale = raster.PNG_WIDTH / width
    parts = tuple(on_whole_pixels(picture.parts, (-left * scale, -top * scale), scale))
    whole = raster.paint(as_svg(picture._replace(parts=parts)))
    apart = ImageChops.difference(painted, whole).convert("L")
    # SVG has places to a tenth, and edges are smoothed in quarters of a pixel.
    assert apart.filter(ImageFilter.BoxBlur(1)).getextrema()[1] < 48
    assert ImageStat.Stat(apart).mean[0] < 1


@pytest.mark.parametrize(
    "piece",
    [
        stroke("M-40 0H40", "red", 60, stroke_linecap="round"),
        tag("g", stroke("M0-20V20", "red", 30), transform="scale(1.9)"),
        text("fjÅ", (0, 0), 44, "italic"),
        tag("circle", cx=-70, cy=-70, r=9),
    ],
)
def test_a_sprite_has_all_the_ink_of_its_piece(piece):
    picture = Picture("", (-120, -120, 240, 240), "#fff", (piece,))
    apart = ImageChops.difference(raster.paint(picture), raster.paint(as_svg(picture)))
    assert apart.convert("L").filter(ImageFilter.BoxBlur(1)).getextrema()[1] < 24


def test_a_piece_that_shows_nothing_has_an_empty_sprite():
    assert sprites.of_piece("<g/>", 1) == sprites.of_piece(text(" ", (0, 0), 9), 1) == ()


def test_the_png_keeps_the_colours_of_the_picture():
    painted = raster.paint(maps.drawing(*bombed()))
    coded = Image.open(BytesIO(fresh_png(*bombed()))).convert("RGB")
    apart = ImageStat.Stat(ImageChops.difference(painted, coded))
    assert max(apart.mean) < 2
    assert max(most for _, most in apart.extrema) < 56


@pytest.mark.parametrize("name", catalogue.GEOGRAPHIES)
def test_a_boards_shared_palette_has_the_colour_of_every_space(name):
    ruleset = "nuclear-diplomacy"
    view = maps.opening_view(ruleset, {"board": name})
    board = view.board
    view = replace(
        view,
        centers=view.centers | dict(zip(sorted(board.centers)[::2], cycle(board.powers))),
        fallout=dict.fromkeys(sorted(board.adjacent)[::3], "S1903M"),
        destroyed=tuple(sorted(board.centers)[1::8]),
    )
    picture = maps.drawing(ruleset, view, [])
    assert picture.specimen
    assert not maps.drawing(ruleset, replace(view, whole=True), []).specimen  # the GM's haze
    coded = Image.open(BytesIO(raster.png(picture))).convert("RGB")
    painted = raster.paint(picture)
    # Only a patch of one colour outlasts the filter; the edges of letters may be further out.
    patches = ImageChops.difference(painted, coded).filter(ImageFilter.MinFilter(5))
    off = sum(patches.convert("L").histogram()[5:])
    assert off < 500  # a space has some 2,500 pixels, and a crater 100


@pytest.mark.parametrize("name", catalogue.GEOGRAPHIES)
def test_a_boards_shared_palette_has_the_colours_of_small_symbols(name):
    view = maps.opening_view("nuclear-diplomacy", {"board": name})
    palette = raster._kept_palette(maps.drawing("nuclear-diplomacy", view, []).specimen, 256)
    for colour in (symbols.FLAME, ALARM, "#e4f27a"):
        dot = Image.new("RGB", (1, 1), colour)
        coded = dot.quantize(palette=palette).convert("RGB")
        assert max(ImageChops.difference(dot, coded).getpixel((0, 0))) < 12, colour


def test_a_view_gives_the_same_bytes_whatever_was_drawn_before(monkeypatch):
    monkeypatch.setattr(raster, "kept", sprites.Cache())
    raster._kept_palette.cache_clear()
    first = fresh_png(*crowded())
    monkeypatch.setattr(raster, "kept", sprites.Cache())
    raster._kept_palette.cache_clear()
    for board in (bombed(), seen("catan"), opening()):
        fresh_png(*board)
    assert fresh_png(*crowded()) == first
    monkeypatch.setattr(raster, "kept", sprites.Cache(most_bytes=100_000))
    assert fresh_png(*crowded()) == first


def test_what_one_viewer_saw_is_not_in_the_next_viewers_png():
    ruleset, view, _ = bombed()
    before = fresh_png(ruleset, view, [])
    assert maps.png(ruleset, replace(view, units=view.units | units(Germany="A BER")), []) != before
    assert maps.png(ruleset, view, []) == before


def test_a_sprite_is_known_by_its_source_its_scale_and_its_kind():
    cache, disc = sprites.Cache(), tag("circle", r=9, fill="red")
    asked = [
        (sprites.of_piece, disc, 1),
        (sprites.of_piece, disc, 2),
        (sprites.of_piece, disc.replace("red", "blue"), 1),
        (sprites.of_shade, disc, 1),
    ]
    got = [cache.get(*key) for key in asked]
    assert len({tile.pixels.tobytes() for [tile] in got}) == len(asked)
    assert all(cache.get(*key) is sprite for key, sprite in zip(asked, got, strict=True))


def test_the_cache_stays_within_its_bytes_and_keeps_what_is_in_use():
    cache, squares = sprites.Cache(100_000), []
    in_use = cache.get(sprites.of_piece, tag("circle", r=9), 1)
    for left in range(40):
        squares.append(tag("rect", x=left, width=50, height=50))
        cache.get(sprites.of_piece, squares[-1], 1)
        assert cache.get(sprites.of_piece, tag("circle", r=9), 1) is in_use
    pixels = sum(len(tile.pixels.tobytes()) for sprite in cache._kept.values() for tile in sprite)
    assert 70_000 < pixels < cache.bytes <= 100_000


def test_a_sprite_larger_than_the_cache_is_made_and_not_kept():
    cache = sprites.Cache(1000)
    assert cache.get(sprites.of_piece, tag("circle", r=90), 1)
    assert cache.bytes == 0
