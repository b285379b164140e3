"""From a ruleset's name to its SVG and PNG."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from msgspec.structs import replace
from PIL import Image, ImageChops

from gm.render import maps, raster
from tests.render.test_map_boards import BOARDS, bombed, opening


def difference(one, other):
    """The largest in any pixel, from 0 to 255."""
    return ImageChops.difference(one, other).convert("L").getextrema()[1]


def test_a_ruleset_without_a_map_has_none():
    assert maps.svg("noughts-and-crosses", object(), []) is None
    assert maps.png("noughts-and-crosses", object(), []) is None


@pytest.mark.parametrize("board", BOARDS.values())
def test_a_mail_map_is_at_most_200_kb(board):
    png = maps.png(*board())
    assert len(png) <= 200_000
    assert Image.open(BytesIO(png)).width == raster.PNG_WIDTH


def test_a_large_board_gets_a_wider_picture():
    view = maps.opening_view("diplomacy", {"board": "modern"})
    assert Image.open(BytesIO(maps.png("diplomacy", view, []))).width > 1200


def test_a_map_that_would_be_too_large_gives_up_colours(monkeypatch):
    limit = len(maps.png(*bombed())) - 1
    monkeypatch.setattr(raster, "PNG_BYTES", limit)
    assert len(maps._png.__wrapped__(maps.drawing(*bombed()))) <= limit


def test_a_map_that_is_still_too_large_gives_up_size(monkeypatch):
    monkeypatch.setattr(raster, "PNG_BYTES", 80_000)
    png = maps._png.__wrapped__(maps.drawing(*bombed()))
    assert len(png) <= 80_000
    assert Image.open(BytesIO(png)).width < raster.PNG_WIDTH


def test_svg_with_a_live_part_gives_the_picture_that_one_pass_would():
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 30"><title>Turn 1</title>'
    under, live, over = (
        f'<circle cx="{x}" cy="15" r="14" fill="{colour}" opacity=".8"/>'
        for x, colour in ((30, "red"), (45, "green"), (60, "blue"))
    )
    layered = raster.paint(f"{opening}{under}{maps.LIVE[0]}{live}{maps.LIVE[1]}{over}</svg>")
    assert difference(layered, raster.paint(f"{opening}{under}{live}{over}</svg>")) < 8
    assert layered.size == (960, 320)
    assert layered.getpixel((0, 0)) == (255, 255, 255) != layered.getpixel((480, 160))


@pytest.mark.parametrize("words", ["PAR", "Paris", "support"], ids=["bold", "italic", "regular"])
def test_lettering_reaches_the_pixels(words):
    # resvg drops text in an unknown font without a word.
    svg = maps.svg(*opening())
    assert difference(raster.paint(svg), raster.paint(svg.replace(f">{words}<", "><"))) > 50


def test_views_that_look_alike_are_drawn_once_even_at_the_same_time():
    ruleset, view, facts = opening()
    views = [replace(view, viewer=viewer) for viewer in ("France", "Italy", "public", "gm")]
    maps._png.cache_clear()
    with ThreadPoolExecutor(len(views)) as pool:
        pngs = list(pool.map(lambda view: maps.png(ruleset, view, facts), views))
    assert all(png is pngs[0] for png in pngs)
    assert maps.png(ruleset, replace(view, units={}), facts) != pngs[0]
