"""Every board gets a true map: a real one if it has those borders, or else a schematic one."""

import os
import re
import subprocess
import sys
from io import BytesIO
from itertools import combinations, cycle, islice, product
from math import dist
from pathlib import Path
from random import Random
from string import ascii_uppercase
from xml.etree import ElementTree

import pytest
import shapely
from msgspec.structs import replace
from PIL import Image
from PIL.ImageColor import getrgb

from gm.games import registry
from gm.games.api import GM, SetupError, facts_for
from gm.games.diplomacy.boards import catalogue
from gm.games.diplomacy.model.board import board_for
from gm.games.diplomacy.model.definition import (
    MOST_BORDERS,
    MOST_CENTERS,
    MOST_POWERS,
    MOST_SPACES,
    pack,
)
from gm.games.diplomacy.model.facts import Outcome
from gm.games.diplomacy.model.orders import Move
from gm.games.diplomacy.model.state import Unit
from gm.games.diplomacy.nuclear.model.orders import Launch
from gm.games.diplomacy.nuclear.model.state import NuclearView, Sighting, Weapon
from gm.games.simulation import Simulation
from gm.render import maps, raster
from gm.render.diplomacy.drawing.basemap import base_map, read_chart
from gm.render.diplomacy.drawing.powers import emblems
from gm.render.diplomacy.schematic.cards import schematic_chart
from tests.render.test_map_boards import EUROPE, drawn
from tests.render.test_map_chart import furniture
from tests.render.written import written_out

CODES = ["Q" + "".join(letters) for letters in product(ascii_uppercase, repeat=2)]


def upload(text):
    return catalogue.read_upload(text.encode(), "Trial")


def board_of(count, edges):
    """A board of land, with an army at each end."""
    near = [set() for _ in range(count)]
    for one, other in edges:
        near[one].add(CODES[other])
        near[other].add(CODES[one])
    lines = [f"Land of {code} = {code}" for code in CODES[:count]]
    lines += [f"LAND {CODES[n]} ABUTS {' '.join(sorted(near[n]))}" for n in range(count)]
    for power, home in (("NORTH", CODES[0]), ("NORWAY", CODES[count - 1])):
        lines += [f"{power} {home}", f"A {home}"]
    return upload("\n".join(lines))


def lattice(side):
    across = [(n, n + 1) for n in range(side * side) if (n + 1) % side]
    return board_of(side * side, across + [(n, n + side) for n in range(side * side - side)])


def tangle(count):
    dice = Random(count)
    return board_of(count, [(n, dice.randrange(n)) for n in range(1, count) for _ in range(2)])


SHAPES = {
    "pure": lambda: catalogue.load("pure"),
    "europe": lambda: EUROPE,
    "ancient-med": lambda: catalogue.load("ancient-med"),
    "pair": lambda: board_of(2, [(0, 1)]),
    "chain": lambda: board_of(60, [(n, n + 1) for n in range(59)]),
    "star": lambda: board_of(40, [(0, n) for n in range(1, 40)]),
    "islands": lambda: board_of(9, [(0, 1), (1, 2), (3, 4), (5, 6), (7, 8)]),
    "lattice": lambda: lattice(7),
    "tangle": lambda: tangle(50),
}


def opening(board):
    return maps.opening_view("nuclear-diplomacy", {"board": board.key})


def card(plot):
    x, y, across, radius, down = (
        float(number or 0)
        for number in re.match(r"M(\S+) (\S+?)h(\d+)(?:q(\d+))?.*?v(\d+)", plot.outline).groups()
    )
    return shapely.box(x - radius, y, x + across + radius, y + down + 2 * radius)


def course(link):
    numbers = [float(n) for n in re.findall(r"-?\d+", link.line)]
    points = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
    if len(points) == 3:
        a, b, c = points
        points = [
            (1 - t / 20) ** 2 * a + t / 10 * (1 - t / 20) * b + t * t / 400 * c for t in range(21)
        ]
    return shapely.LineString([(point.real, point.imag) for point in points])


@pytest.mark.parametrize("name", ["standard", "fleet-rome", "france-austria", "germany-italy"])
def test_boards_with_europes_borders_use_its_map(name):
    assert base_map(catalogue.load(name)).chart.land == read_chart("standard").land


def test_one_border_more_and_europes_map_is_not_used():
    definition = EUROPE.definition
    army = definition.army | {"LON": definition.army["LON"] + " PAR"}
    chart = base_map(board_for(pack(replace(definition, army=army)))).chart
    assert (chart.schematic, chart.land) == (True, "")
    assert [link.kinds for link in chart.links if link.ends == ("LON", "PAR")] == ["A"]


def test_europes_map_takes_its_names_centres_and_powers_from_the_board():
    definition = EUROPE.definition
    spaces = definition.spaces | {"PAR": replace(definition.spaces["PAR"], name="Lutetia")}
    centers = tuple(sorted({*definition.centers, "BUR", "CLY"} - {"TUN"}))
    powers = definition.powers | {
        name: replace(
            definition.powers["Italy"], adjective=name, homes=(home,), units=(f"A {home}",)
        )
        for name, home in (("Burgundy", "BUR"), ("Scotland", "CLY"))
    }
    board = board_for(pack(replace(definition, spaces=spaces, centers=centers, powers=powers)))
    view = opening(board)
    assert not base_map(board).chart.schematic
    assert drawn("diplomacy", view, [])["center"] == list(centers)
    words = set(ElementTree.fromstring(maps.svg("diplomacy", view, [])).itertext())
    assert {"Lutetia", "Burgundy", "Scotland"} <= words
    assert "Paris" not in words


@pytest.mark.parametrize("shape", SHAPES)
def test_a_schematic_map_has_a_line_for_each_border_and_room_for_everything(shape):
    board = SHAPES[shape]()
    chart = schematic_chart(board)
    cards = {space: card(plot) for space, plot in chart.plots.items()}
    assert cards.keys() == board.spaces.keys()
    assert not [(a, b) for a, b in combinations(cards, 2) if cards[a].distance(cards[b]) < 6]
    sheet = shapely.box(0, 0, *chart.size)
    assert 0.25 < chart.size[0] / chart.size[1] < 4
    for space, plot in chart.plots.items():
        assert sheet.contains(cards[space])
        assert all(cards[space].covers(thing) for thing in furniture(plot)), space
    borders = {(a, b) for a in board.spaces for b in board.adjacent[a] if a < b}
    assert sorted(link.ends for link in chart.links) == sorted(borders)
    for link in chart.links:
        one, other = link.ends
        assert ("A" in link.kinds) == (other in board.spaces[one].army)
        fleets = [board.reach["F"][place] for place in board.spaces[one].fleet]
        assert ("F" in link.kinds) == any(other in reach for reach in fleets)
        line = course(link)
        assert sheet.contains(line)
        for space, end in zip(link.ends, (line.coords[0], line.coords[-1]), strict=True):
            assert cards[space].exterior.distance(shapely.Point(end)) < 2


@pytest.mark.parametrize("shape", ["pure", "europe", "lattice", "chain"])
def test_hardly_a_line_passes_under_a_card(shape):
    chart = schematic_chart(SHAPES[shape]())
    cards = shapely.union_all([card(plot).buffer(-4) for plot in chart.plots.values()])
    hidden = [link.ends for link in chart.links if course(link).intersects(cards)]
    assert len(hidden) <= len(chart.links) // 25


def test_a_line_names_the_coast_that_it_leaves_from():
    coasts = {link.ends: [c.text for c in link.coasts] for link in schematic_chart(EUROPE).links}
    assert (coasts["GAS", "SPA"], coasts["MAO", "SPA"]) == (["nc"], ["nc sc"])
    assert coasts["MOS", "STP"] == []


def test_a_schematic_map_is_the_same_in_every_process():
    script = "from tests.render.test_map_any_board import lattice, maps, opening\n"
    script += "print(maps.svg('diplomacy', opening(lattice(5)), []))"
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "1"},
        text=True,
    )
    assert printed == maps.svg("diplomacy", opening(lattice(5)), []) + "\n"


@pytest.mark.parametrize("name", ["standard", "pure"])
def test_names_from_a_board_stay_text(name):
    words = '<g onload="x">&amp;<!--/live-->'
    definition = catalogue.load(name).definition
    spaces = definition.spaces | {"PAR": replace(definition.spaces["PAR"], name=words)}
    view = NuclearView(
        board_key=pack(replace(definition, title=words, spaces=spaces)),
        phase="S1901M",
        viewer="gm",
        units={},
        centers={},
    )
    tree = ElementTree.fromstring(maps.svg("diplomacy", view, []))
    assert tree.find(".//*[@data-space='PAR']")[0].text == words
    assert not tree.findall(".//*[@onload]")
    assert maps.png("diplomacy", view, []).startswith(b"\x89PNG")


def test_every_power_has_its_own_letters_and_colour():
    powers = ["Ab", "A-b", "Aab", *(f"Land{code}" for code in CODES[: MOST_POWERS - 3])]
    given = [emblems(powers)[power] for power in powers]
    for mark in ("letters", "initial", "colours"):
        assert len({getattr(emblem, mark) for emblem in given}) == MOST_POWERS
    assert max(len(emblem.letters) for emblem in given) == 2


@pytest.mark.parametrize("name", catalogue.BUILT_IN)
def test_the_pieces_of_a_built_in_boards_powers_differ_plainly_in_colour(name):
    board = catalogue.load(name)
    colours = [getrgb(emblems(board.powers)[power].colours.piece) for power in board.powers]
    assert min(dist(*two) for two in combinations(colours, 2)) > 60


@pytest.mark.parametrize("name", ["ancient-med", "modern", "pure"])
def test_a_game_of_bots_shows_every_piece_on_any_board(name):
    game = Simulation(registry.load("nuclear-diplomacy"), "maps", options={"board": name})
    for step in islice((step for action, step in game.play() if action.seat is None), 6):
        for viewer in (catalogue.load(name).powers[0], GM):
            view = game.rules.view(step.state, viewer)
            shown = drawn("nuclear-diplomacy", view, facts_for(step.events, viewer))
            assert shown["unit"] == sorted(view.units)
            assert shown.get("fallout", []) == sorted(view.fallout)


def test_a_piece_that_is_defined_once_looks_as_it_would_in_each_place():
    compact = maps.svg(*busy(catalogue.load("pure")))
    plain = written_out(compact)
    assert len(compact) < len(plain)
    assert raster.paint(compact).tobytes() == raster.paint(plain).tobytes()


def busy(board):
    """A unit that has just moved for each centre, and a nuke or a cloud in every third space."""
    units, facts = {}, []
    for space, power in zip(sorted(board.centers), cycle(board.powers)):
        kind, place = board.footings(space)[0]
        units[space] = Unit(power, kind, place)
        for origin in board.steps[kind][place][:1]:
            order = Move(f"{kind} {origin}", place)
            facts.append(Outcome(phase="S1905M", power=power, order=order, success=True))
    view = NuclearView(
        board_key=board.key,
        phase="F1905M",
        viewer="gm",
        whole=True,
        units=units,
        centers={space: unit.power for space, unit in units.items()},
        fallout=dict.fromkeys(sorted(board.spaces)[::3], "S1906M"),
        weapons=[Weapon(unit.power, "nuke", space) for space, unit in list(units.items())[::3]],
    )
    return "nuclear-diplomacy", view, facts


def fullest(board):
    """All is dark but what moved. Each centre has a unit, a dislodged unit and a nuke in flight."""
    ruleset, view, facts = busy(board)
    dark = sorted(set(board.spaces) - set(view.units))
    seasons, powers = cycle(("S1903M", "F1903M", "S1904M")), cycle(board.powers[1:])
    sightings = {
        space: Sighting(phase=next(seasons), unit=Unit(next(powers), *board.footings(space)[0]))
        for space in dark
    }
    launches = [
        Outcome(phase="S1905M", power=unit.power, order=Launch(space, target), success=True)
        for (space, unit), target in zip(view.units.items(), cycle(dark))
    ]
    view = replace(
        view,
        viewer=board.powers[0],
        whole=False,
        dislodged=view.units,
        fallout=dict.fromkeys(dark, "S1906M"),
        sightings=sightings,
        weapons=[Weapon(unit.power, "scud", space) for space, unit in view.units.items()],
    )
    return ruleset, view, facts + launches


@pytest.mark.parametrize("name", ["standard", "ancient-med", "modern"])
def test_the_fullest_map_of_a_built_in_board_loses_nothing(name):
    _, view, facts = picture = fullest(catalogue.load(name))
    shown = drawn(*picture)
    assert len(shown["move"]) + len(shown["launch"]) == len(facts)
    assert shown["last-seen"] == sorted(view.sightings)
    assert shown["dislodged"] == shown["scud"] == sorted(view.units)


def largest(spaces=MOST_SPACES, centers=MOST_CENTERS, borders=MOST_BORDERS):
    """A board with all the powers that it may have, and long names."""
    codes = CODES[:spaces]
    edges = [pair for step in range(1, 9) for pair in zip(codes, codes[step:], strict=False)]
    lines = [f"The long forgotten province of {code} = {code}\nCOAST {code}" for code in codes]
    lines += [f"AMEND {a} ABUTS {b}\nAMEND {b} ABUTS {a}" for a, b in edges[:borders]]
    for n in range(MOST_POWERS):
        lines.append(f"KINGDOM-OF-{CODES[n]} {' '.join(codes[n:centers:MOST_POWERS])}")
    return upload("\n".join(lines))


@pytest.mark.parametrize(
    ("what", "size"), [("centres", {"centers": 151}), ("borders", {"borders": 1001})]
)
def test_a_board_too_large_to_draw_is_refused(what, size):
    with pytest.raises(SetupError, match=f"at most .* {what}"):
        largest(**size)


@pytest.mark.parametrize("name", ["standard", "ancient-med", "modern", "pure", 180, MOST_SPACES])
def test_a_busy_map_stays_under_250_kb(name):
    built_in = name in catalogue.BUILT_IN
    picture = busy(catalogue.load(name) if built_in else largest(name))
    if not built_in:
        clouds = dict.fromkeys(picture[1].board.spaces, "S1906M")
        picture = picture[0], replace(picture[1], fallout=clouds), picture[2]
    shown = drawn(*picture)
    assert shown["unit"] == sorted(picture[1].units)
    assert "move" in shown or not built_in
    size = len(maps.svg(*picture).encode())
    assert size < 250_000
    assert "move" in shown or "Position only: see the report" in maps.svg(*picture)
    png = maps.png(*picture)
    assert len(png) <= raster.PNG_BYTES
    assert Image.open(BytesIO(png)).width >= 900


@pytest.mark.parametrize("name", ["modern", MOST_SPACES])
def test_a_map_full_of_last_sightings_stays_under_250_kb(name):
    board = catalogue.load(name) if name == "modern" else largest()
    ruleset, view, _ = busy(board)
    seasons = cycle(("S1903M", "F1903M", "S1904M"))
    sightings = {
        space: Sighting(phase=next(seasons), unit=unit, owner=unit.power)
        for space, unit in view.units.items()
    }
    view = NuclearView(
        board_key=board.key,
        phase=view.phase,
        viewer=board.powers[0],
        units={},
        centers={},
        fallout=dict.fromkeys(board.spaces, "S1906M"),
        sightings=sightings,
    )
    assert len(maps.svg(ruleset, view, []).encode()) < 250_000
    assert name != "modern" or "last-seen" in drawn(ruleset, view, [])
