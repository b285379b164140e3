"""House rules on the site: plain labels, real controls, presets, and fields that are emptied."""

import re

import pytest
from lxml import html

from gm.games import registry
from gm.service.core import durations, setting_table
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from tests.support import island
from tests.support.club import Club, address
from tests.web.visitors import Visitor

SETTINGS = "/games/lantern/gm/console/do/settings"
UNUSUAL = {
    "deadline": "31h",
    "grace": "3h",
    "delay": "7m",
    "shortest": "1h",
    "retreats": "5h",
    "hour": "18:00",
    "skip": "sat,sun",
    "zone": "Europe/Paris",
    "review": "1h",
    "comment": "Be kind",
    "dias": "yes",
}


@pytest.fixture
def club(tmp_path):
    made = Club(tmp_path, creators=address("gm"))
    yield made
    made.context.engine.dispose()


@pytest.fixture
def gm(club, site):
    return Visitor(site, club, "gm")


def form_on(page):
    return next(form for form in html.fromstring(page.html).forms if "grace" in form.fields)


def send(gm, path, **changed):
    """Send the whole form as a browser would, with some fields changed."""
    page = gm.get(path)
    form, fields = form_on(page), {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    return gm.submit(page, form.action, **fields | {"reason": "agreed"} | changed)


def spelled(club, name="lantern"):
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, name)
        return setting_table.spelled_out(game.row, game.rules)


@pytest.mark.parametrize("path", [SETTINGS, "/new-game"])
def test_each_setting_has_a_plain_label_and_only_the_note_is_free_text(club, gm, path):
    club.create(settings=UNUSUAL)
    page = gm.get(path)
    form = form_on(page)
    rules = setting_table.SETTINGS.keys() - (setting_table.FIXED if path == SETTINGS else ["size"])
    assert rules <= set(form.fields)
    boxes = {box.name for box in form.xpath(".//input[@type='text']")}
    assert boxes - {"name"} == {"comment"}
    assert not re.search(r"Dias|Partial|\b\d+[hdm]\b|weapon_upkeep", page.text)
    assert "Grace for the late" in page.text and "1 day 12 hours" in page.text


def test_a_game_of_turns_is_offered_only_what_matters_in_it(club, gm):
    island.begin(club)
    assert not {"quick", "shortest", "turn"} & set(form_on(gm.get(SETTINGS)).fields)


def test_the_form_as_it_comes_changes_nothing(club, gm):
    club.create(settings=UNUSUAL)
    assert "the settings are like that already" in send(gm, SETTINGS).text


def test_an_emptied_setting_goes_back_to_none_or_is_refused(club, gm):
    club.create(settings=UNUSUAL)
    before = spelled(club)
    emptied = {"hour": "", "skip": "", "comment": "", "absence": "", "grace": "0"}
    assert send(gm, SETTINGS, **emptied, retreats="usual", delay="usual").status == 200
    after = {"hour": "any", "skip": "none", "comment": "none", "absence": "0", "grace": "0"}
    assert spelled(club) == before | after | {"retreats": "usual", "delay": "usual"}
    for mistake, label in [({"misses": ""}, "Misses in a row"), ({"grace": "other"}, "Grace for")]:
        page = send(gm, SETTINGS, dias="no", **mistake)
        assert re.search(f'"{label}.*" cannot be used. It cannot be left empty', page.text)
        assert (form_on(page).fields["dias"], spelled(club)["dias"]) == ("no", "yes")


def test_a_pace_sets_the_lengths_and_players_read_them_in_words(club, gm):
    club.create(settings=UNUSUAL)
    send(gm, SETTINGS, pace="daily", grace="other", dias="no", **{"grace.other": "1 day 8 hours"})
    now = spelled(club)
    assert [now[key] for key in ("deadline", "grace", "retreats")] == ["1d", "32h", "usual"]
    club.work()
    told = " ".join(club.last("France").text.split())
    assert "Time for a phase or turn: 1 day; Grace for the late: 1 day 8 hours;" in told
    assert "A draw: may leave out those who agree" in told


def test_an_untouched_new_game_follows_its_presets_and_can_change_while_it_forms(club, gm):
    send(gm, "/new-game", name="Harbour", pace="weekly", talk="gunboat")
    made = spelled(club, "harbour")
    chosen = [made[key] for key in ("deadline", "grace", "delay", "absence", "press", "moves")]
    assert chosen == ["7d", "1d", "30m", "35", "none", "usual"]
    page = send(gm, "/games/harbour", do="settings", partial="no")
    assert "(Private messages: only to the GM)" in page.text
    assert spelled(club, "harbour") == made | {"partial": "no"}


@pytest.mark.parametrize("ruleset", registry.BUILT_IN)
def test_every_value_on_offer_is_read_back_as_itself(ruleset):
    rules = registry.load(ruleset)
    for rule in setting_table.for_ruleset(rules).values():
        offered = rule.kind.offered()
        assert [rule.kind.typed(rule.kind.read(typed)) for typed in offered] == offered
    for option in rules.options:
        assert len(option.words) in (0, len(option.choices))


@pytest.mark.parametrize(
    "typed", ["1 day 12 hours", "36h", "1d12h", "1 Day, and 720 min", "36 hrs"]
)
def test_a_length_can_be_typed_as_it_is_shown(typed):
    assert durations.in_words(durations.seconds(typed)) == "1 day 12 hours"


@pytest.mark.parametrize("typed", ["1 month", "1.5 days", "36", "day", "-1h", "2 hours ago"])
def test_an_unclear_length_is_refused(typed):
    with pytest.raises(Declined, match="not a length of time"):
        durations.seconds(typed)
