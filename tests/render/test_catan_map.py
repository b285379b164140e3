"""The Catan board: what it names, what it shows, and what it must not."""

import re
from functools import cache
from io import BytesIO
from itertools import combinations
from math import dist
from unittest import mock
from xml.etree import ElementTree

import pytest
import resvg
from msgspec.structs import replace
from PIL import Image, ImageChops

from gm.games import registry
from gm.games.api import GM, PUBLIC, facts_for
from gm.games.catan.engine.base_classes import Mark
from gm.games.catan.ruleset import Catan
from gm.games.simulation import Simulation
from gm.render import catan, maps, raster
from gm.render.catan import island, pieces, scenery
from gm.render.picture import as_svg
from tests.games.catan.match import FIVE, Match
from tests.render.written import written_out

RULESETS = [name for name in registry.names() if isinstance(registry.load(name), Catan)]
BOARDS = [(name, 4) for name in RULESETS] + [("catan", 6), ("gods-of-catan", 6)]
HOMES = {"Red": [21], "Blue": [44], "White": [15]}
PHONE = 390


@cache
def midgame(name, players=4):
    """A state after forty turns, and the events of the last few steps."""
    game, steps = Simulation(registry.load(name), "b", players), []
    for _, step in game.play():
        steps.append(step)
        if step.state.table.turn >= 40:
            break
    return game.state, [event for step in steps[-5:] for event in step.events]


def seen(name, players=4, viewer="Red"):
    state, events = midgame(name, players)
    return name, registry.load(name).view(state, viewer), facts_for(events, viewer)


class Drawing:
    def __init__(self, svg):
        self.svg = written_out(svg)
        self.root = ElementTree.fromstring(self.svg)
        self.left, self.top, self.width, self.height = map(float, self.root.get("viewBox").split())

    def all(self, kind):
        return self.root.findall(f".//*[@class='{kind}']")

    def at(self, kind):
        return sorted(found.get("data-in") for found in self.all(kind))

    @property
    def names(self):
        """On the board, and not in the key."""
        return re.findall(r'class="name"[^>]*>(\w+)', self.svg.partition('class="legend"')[0])

    @property
    def markers(self):
        found = self.all("marker")
        return sorted((m.get("data-kind"), m.get("data-in"), m.get("data-seat", "")) for m in found)

    @property
    def spaces(self):
        found = self.all("space")
        return {s.get("data-space"): (int(s.get("data-x")), int(s.get("data-y"))) for s in found}

    def box(self, x, y, radius):
        """In the pixels of the PNG."""
        scale, x, y = raster.PNG_WIDTH / self.width, x - self.left, y - self.top
        return [round(at * scale) for at in (x - radius, y - radius, x + radius, y + radius)]


def drawn(game, name="catan"):
    return Drawing(maps.svg(name, game.view("Red"), game.facts("Red")))


def variant(name, **position):
    return drawn(Match(name, **{"settlements": HOMES} | position), name)


@pytest.mark.parametrize(("name", "players"), BOARDS)
def test_b20_every_name_is_printed_once_and_can_be_seen_in_a_small_png(name, players):
    _, view, _ = board = seen(name, players)
    drawing, frame = Drawing(maps.svg(*board)), view.table.board.frame
    letters = [frame.hex_names[hex] for hex in view.table.board.land]
    corners = [str(corner) for corner in registry.load(name).scene(view).named_corners]
    assert {*letters, *corners} <= {*drawing.names}
    assert len(drawing.names) == len({*drawing.names})

    png = maps.png(*board)
    assert len(png) <= 170_000, "so that no colours need be given up"
    picture = Image.open(BytesIO(png)).convert("RGB")
    bare = raster.paint(re.sub(r'(class="name"[^>]*>)\w+', r"\1", drawing.svg))
    ink = ImageChops.difference(picture, bare).convert("L").point(lambda level: 255 * (level > 60))
    spots = drawing.spaces
    for label in (*letters, *corners):
        x, y = spots[label]
        x, y = (x, y) if label.isdigit() else (x + island.LETTER[0], y + island.LETTER[1])
        assert ink.crop(drawing.box(x, y, 20)).histogram()[255] > 15, label


@pytest.mark.parametrize(
    ("name", "players", "least"), [("catan", 4, 10.5), ("catan", 6, 10), ("gods-of-catan", 4, 9.5)]
)
def test_corner_numbers_are_large_enough_for_a_phone(name, players, least):
    drawing = Drawing(maps.svg(*seen(name, players)))
    corner = drawing.all("corner")[0]
    scale = re.search(r"scale\((.*)\)", corner.get("transform"))
    size = float(corner[-1].get("font-size")) * float(scale[1] if scale else 1)
    assert size * PHONE / drawing.width >= least


@pytest.mark.parametrize("name", RULESETS)
def test_every_viewer_gets_the_same_map_so_it_holds_no_secret(name):
    assert len({maps.svg(*seen(name, 4, who)) for who in ("Red", "Blue", PUBLIC, GM)}) == 1


def test_hidden_cards_change_nothing():
    one = Match(hands={"Red": "2 ore", "Blue": "wool"}, cards={"Red": ["point"]})
    other = Match(hands={"Red": "2 wool", "Blue": "ore"}, cards={"Red": ["knight"]})
    assert drawn(one).svg == drawn(other).svg


def test_it_can_be_inlined_under_a_strict_policy():
    assert not re.search(r'style|script|href="[^#]|url\(', maps.svg(*seen("escape-from-catan")))


def test_a_turn_rasterises_only_what_it_changes():
    game = Match(settlements=HOMES, hands={"Red": "lumber brick"})
    raster.paint(maps.drawing("catan", game.view("Red"), game.facts("Red")))
    game.do("Red", "road 21-22; wait")
    with mock.patch.object(resvg, "render", wraps=resvg.render) as render:
        raster.paint(maps.drawing("catan", game.view("Red"), game.facts("Red")))
    assert render.call_count <= 3  # the road, its glow and the number of cards


def test_terrain_and_seats_differ_in_shape_and_not_only_in_colour():
    def shapes(svg):
        return re.sub(r'(fill|stroke)="[^"]*"', "", svg)

    assert len({shapes(scenery.picture(kind, "")) for kind in scenery.COLOURS}) == len(
        scenery.COLOURS
    )
    assert len({shapes(pieces.road(seat)) for seat in Catan.seats}) == 6
    assert len({shapes(pieces.building("city", seat)) for seat in Catan.seats}) == 6


def test_the_fixed_board_has_its_numbers_pips_harbours_and_robber():
    drawing = drawn(Match())
    tokens = {hex.get("data-in"): hex.find("*[@class='token']") for hex in drawing.all("hex")}
    assert tokens["K"] is None
    for hex, number, pips in (("A", "10", 3), ("B", "2", 1), ("E", "6", 5)):
        assert (tokens[hex][1].text, len(tokens[hex]) - 2) == (number, pips)
    assert drawing.at("harbour") == sorted(f"S{n}" for n in range(1, 18, 2))
    assert drawing.markers == [("robber", "K", "")]


def test_what_is_new_glows_and_what_is_lost_leaves_a_ghost():
    game = Match(settlements=HOMES, roads={"Red": ["21-32"]}, hands={"Red": "lumber brick"}, roll=6)
    game.do("Red", "road 21-22; wait")
    game.do("Blue", "resign")
    drawing = drawn(game)
    assert drawing.at("road") == ["21-22", "21-32"]
    assert (drawing.at("new"), drawing.at("ghost")) == (["21-22"], ["44"])
    assert drawing.at("rolled") == ["E", "T"]
    assert not Drawing(maps.svg("catan", game.view("Red"), ())).all("new")


def test_thermonuclear_shows_fallout_the_terrorist_and_sunk_land():
    sunk = {"A": "water", "B": "water"}
    drawing = variant("thermonuclear-catan", radiation={"E": 1}, robber="E", hexes=sunk)
    assert drawing.markers == [("radiation", "E", ""), ("terrorist", "E", "")]
    assert drawing.at("sunk") == ["A", "B"]
    assert not {"A", "1", "2"} & {*drawing.names}


def test_an_island_that_has_sunk_altogether_is_still_drawn():
    view = Match("thermonuclear-catan", settlements=HOMES).view("Red")
    board = view.table.board
    for hex in board.land:
        board = board.with_hex(hex, "water")
    view = replace(view, table=replace(view.table, board=board, robber=-1))
    assert len(Drawing(maps.svg("thermonuclear-catan", view, ())).all("sunk")) == 19


def test_each_zombie_is_drawn():
    drawing = variant("zombie-catan", zombies={"E": 3, "T": 1})
    assert [hex for _, hex, _ in drawing.markers] == ["E", "E", "E", "T"]


def test_gods_shows_temples_volcanoes_bridges_and_the_outer_ring():
    drawing = variant(
        "gods-of-catan",
        hexes={"E": "volcano 6", "X6": "forest 8", "X13": "water"},
        temples={"K": ["Red", "Blue", "White"], "S1": ["Blue"]},
        roads={"White": ["4-5", "4-59"]},
    )
    assert [hex for kind, hex, _ in drawing.markers if kind == "temples"] == ["K"] * 3 + ["S1"]
    terrain = {hex.get("data-in"): hex.get("data-terrain") for hex in drawing.all("hex")}
    assert (terrain["E"], terrain["X6"]) == ("volcano", "forest")
    assert len(drawing.all("bridge")) == 1
    places = {*(f"S{n + 1}" for n in range(18)), *(f"X{n + 1}" for n in range(24))}
    assert places <= {*drawing.names} & {*drawing.spaces}
    for x, y in drawing.spaces.values():
        assert 0 < x - drawing.left < drawing.width
        assert 0 < y - drawing.top < drawing.height


def test_escape_shows_the_horseman_the_stock_and_what_has_collapsed():
    drawing = variant(
        "escape-from-catan", horseman={"step": 6}, stocked={"ore": 1}, collapsed={"M": 1}
    )
    marks = [("collapsed", "M", ""), ("horseman", "S7", ""), ("stocked ore", "K", "")]
    assert drawing.markers == marks
    assert "Stock 1 of 5" in drawing.svg
    assert "Step 6 of 36" in drawing.svg


def test_figures_on_one_hex_do_not_hide_each_other():
    homes = HOMES | {"Orange": [30], "Green": [60]}
    drawing = variant("gods-of-catan", seats=FIVE, settlements=homes, temples={"E": [*FIVE]})
    figures = [marker for marker in drawing.all("marker") if marker.get("data-in") == "E"]
    spots = [[*map(float, re.findall(r"-?[\d.]+", m.get("transform"))[:2])] for m in figures]
    assert len(spots) >= 5
    assert min(dist(one, other) for one, other in combinations(spots, 2)) > 28


def test_a_mark_or_a_terrain_that_it_has_never_heard_of_is_drawn_plainly():
    ruleset, ghosts = Catan(), Mark("<ghosts>", most=9)
    rules = type(ruleset.chapters[0][0])()
    rules.registers = (ghosts,)
    ruleset.chapters = ((rules, None, None),)
    view = Match().view("Red")
    view = replace(view, table=replace(view.table, board=view.table.board.with_hex(0, "swamp", 9)))
    ghosts.clear(view.table)
    ghosts.set(view.table, 4, 7)
    drawing = Drawing(as_svg(catan.draw(ruleset, view, ())))
    assert ("<ghosts>", "E", "") in drawing.markers
    assert {"<ghosts>", "<gh", "7", "swamp"} <= {*drawing.root.itertext()}
