"""What the SVG says, and what it must not."""

import os
import re
import subprocess
import sys
from io import BytesIO
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from PIL import Image

from gm.games import registry
from gm.games.api import GM, PUBLIC, Ending, facts_for
from gm.games.diplomacy.model.orders import Build, Disband, Move, Remove, Retreat
from gm.games.diplomacy.nuclear.model.state import Weapon
from gm.games.simulation import Simulation
from gm.render import maps
from gm.render.diplomacy.drawing.basemap import read_chart
from gm.render.diplomacy.drawing.symbols import badge
from gm.render.svg import width_of
from tests.render.test_map_boards import (
    BOARDS,
    EUROPE,
    bombed,
    crowded,
    drawn,
    opening,
    told,
    units,
)
from tests.render.written import full_svg

CHART = read_chart("standard")
WIDTH = CHART.size[0]


def draw(view, facts):
    return full_svg("diplomacy", view, facts)


def find(view, name, space, facts=()):
    tree = ElementTree.fromstring(draw(view, facts))
    return tree.findall(f".//*[@class='{name}'][@data-in='{space}']")


def words(view, name, space):
    return ["".join(element.itertext()) for element in find(view, name, space)]


def standings(view):
    return list(ElementTree.fromstring(draw(view, [])).find(".//*[@class='standings']").itertext())


@pytest.mark.parametrize("board", BOARDS.values())
def test_it_needs_nothing_that_a_strict_content_security_policy_forbids(board):
    svg = maps.svg(*board())
    for element in ElementTree.fromstring(svg).iter():
        name = element.tag.partition("}")[2]
        assert name in {
            "svg",
            "title",
            "defs",
            "pattern",
            "use",
            "g",
            "path",
            "rect",
            "circle",
            "text",
        }
        assert not [key for key in element.attrib if key == "style" or key.startswith("on")]
    targets = re.findall(r'(?:href="|url\()([^")]*)', svg)
    assert set(targets) == {f"#{name}" for name in re.findall(r' id="([^"]*)', svg)}


def test_it_has_a_role_a_title_and_a_shape_for_each_space():
    tree = ElementTree.fromstring(maps.svg(*opening()))
    assert (tree.get("role"), tree[0].text) == ("img", "Map of Europe. Spring 1901. Moves.")
    spaces = {shape.get("data-space"): shape for shape in tree.iterfind(".//*[@class='space']")}
    assert spaces.keys() == EUROPE.spaces.keys()
    paris = spaces["PAR"]
    assert paris[0].text == "Paris, France"
    [army] = tree.iterfind(".//*[@class='unit'][@data-in='PAR']")
    assert f"translate({paris.get('data-x')} {paris.get('data-y')})" in army.get("transform")


def test_the_bytes_do_not_depend_on_the_process():
    script = "from tests.render.test_map_boards import BOARDS, EUROPE, maps\n"
    script += "for board in BOARDS.values(): print(maps.svg(*board()))"
    expected = "".join(maps.svg(*board()) + "\n" for board in BOARDS.values())
    for seed in ("1", "2"):
        printed = subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
            text=True,
        )
        assert printed == expected


def test_powers_are_told_apart_by_their_letters():
    _, view, _ = opening()
    capitals = ["VIE", "LON", "PAR", "BER", "ROM", "MOS", "CON"]
    for power, space in zip(EUROPE.powers, capitals, strict=True):
        assert words(view, "unit", space) == [power[:2]]
        assert words(view, "center", space) == [power[0]]


def test_a_fleet_stands_on_its_own_coast():
    _, view, _ = opening()
    spots = {
        find(replace(view, units=units(France=unit)), "unit", "SPA")[0].get("transform")
        for unit in ("A SPA", "F SPA/NC", "F SPA/SC")
    }
    assert len(spots) == 3


def test_a_dark_centre_has_an_unknown_owner_and_a_lit_one_may_be_neutral():
    _, view, _ = bombed()
    assert words(view, "center", "BER") == ["?"]
    assert words(view, "center", "GRE") == [""]
    assert words(replace(view, centers={"BER": "France"}), "center", "BER") == ["F"]
    assert words(replace(view, whole=True), "center", "BER") == [""]
    assert words(view, "fallout", "BER") == ["F1906"]


def test_names_in_dark_and_destroyed_spaces_are_on_a_light_ground():
    ruleset, view, _ = bombed()
    shaded = sorted({*view.fallout, *view.destroyed})
    for seen in (view, replace(view, whole=True)):
        picture = Image.open(BytesIO(maps.png(ruleset, seen, []))).convert("L")
        for space in shaded:
            plot = CHART.plots[space]
            for label in (plot.code, *plot.name):
                (x, y), dy = label.at, label.size * 0.4
                dx = width_of(label.text, label.size, label.face) / 2
                edges = [n * picture.width / WIDTH for n in (x - dx, y - dy, x + dx, y + dy)]
                greys = picture.crop(edges).tobytes()
                assert sum(grey > 215 for grey in greys) > len(greys) / 8, label.text


def test_only_the_viewers_own_weapons_are_counted_until_all_is_shown():
    _, view, _ = bombed()
    assert words(view, "nuke", "PAR") == ["F2"]
    assert words(view, "nuke", "LON") == ["E"]
    assert words(view, "nuke", "ALB") == [""]
    assert words(replace(view, whole=True), "nuke", "LON") == ["E1"]


def test_rivals_counts_are_lower_bounds_in_the_fog():
    _, view, _ = bombed()
    assert standings(view)[1:8] == ["Retreats, as France sees it", "4+", "3+", "2+", "4+", "5", "4"]
    assert "+" not in "".join(standings(replace(view, whole=True)))


def test_the_end_of_the_game_is_announced():
    _, view, _ = opening()
    won = replace(view, ending=Ending("majority", ("Italy",)), out=("Austria",))
    assert standings(won)[1:3] == ["Italy has won", "out"]


def test_retreats_builds_and_removals_are_shown_unless_they_failed():
    ruleset, view, _ = opening()
    facts = [
        told("France", Retreat("A BUR", "PAR")),
        told("Italy", Retreat("A PIE", "TYR"), False),
        told("Russia", Disband("A LVN")),
        told("Turkey", Remove("F BUL/EC")),
        told("Turkey", Remove("A CON"), False),
        told("England", Build("F LON")),
        told("England", Build("F EDI"), False),
    ]
    shown = drawn(ruleset, view, facts)
    assert (shown["retreat"], shown["retreat failed"]) == (["BUR"], ["PIE"])
    assert shown["gone"] == ["BUL", "LVN", "PIE"]
    assert draw(view, facts).count(badge("built")) == draw(view, []).count(badge("built")) + 1


def test_hidden_orders_and_arrivals_wear_a_badge():
    _, view, facts = bombed()
    for kind, wearers in (("hidden", 2), ("arrived", 1)):
        assert draw(view, facts).count(badge(kind)) - draw(view, []).count(badge(kind)) == wearers


def test_what_a_lifted_cloud_reveals_of_past_years_is_not_drawn():
    _, view, facts = crowded()
    late = replace(told("Italy", Move("A ROM", "TUS")), phase="S1902M", late=True)
    assert draw(view, [late, *facts]) == draw(view, facts)


def test_a_space_with_more_marks_than_spots_still_shows_each_apart():
    _, view, _ = bombed()
    posted = [
        Weapon(power, "scud", base, "BEL") for power in EUROPE.powers for base in ("PAR", "ROM")
    ]
    marks = find(replace(view, weapons=posted), "posted", "BEL")
    assert len({mark.get("transform") for mark in marks}) == len(posted)


@pytest.mark.parametrize("name", ["diplomacy", "nuclear-diplomacy"])
def test_each_phase_of_a_game_of_bots_shows_every_piece_in_the_view(name):
    game = Simulation(registry.load(name), "maps")
    closings = (step for action, step in game.play() if action.seat is None)
    for step in islice(closings, 30):
        for viewer in ("Turkey", PUBLIC, GM):
            view = game.rules.view(step.state, viewer)
            shown = drawn(name, view, facts_for(step.events, viewer))
            assert shown["unit"] == sorted(view.units)
            assert shown.get("dislodged", []) == sorted(view.dislodged)
            marks = [space for kind in ("nuke", "scud", "posted") for space in shown.get(kind, ())]
            weapons = set(getattr(view, "weapons", ()))
            assert sorted(marks) == sorted(weapon.over or weapon.space for weapon in weapons)
