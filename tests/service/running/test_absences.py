import json

import pytest
from sqlmodel import select

from gm.service.core.loaded_game import LoadedGame
from gm.service.ops import exports, imports
from gm.service.running import absences
from gm.store.tables import Absence
from tests.support.club import Club
from tests.support.positions import TWO


@pytest.mark.parametrize("days", ["1 Mar to 10 Mar", "2 Mar", "3 Mar to 5 Mar"])
def test_a_holiday_that_moved_no_deadline_costs_nothing(club, days):
    club.create(people=TWO)
    club.say("France", f"set absence {days}")
    assert "21 days left" in club.say("France", "cancel absence").text


def test_a_holiday_that_led_into_the_next_is_charged(club):
    club.create(people=TWO)
    club.say("France", "set absence 5 Mar to 10 Mar\nset absence 11 Mar")
    club.wait(hours=48)
    assert "14 days left" in club.say("France", "cancel absence 5 Mar").text


@pytest.mark.parametrize(
    "zones", [("Auckland", "Honolulu"), ("Honolulu", "Kiritimati"), ("Pago_Pago", "Tokyo")]
)
def test_a_holiday_keeps_its_dates_in_another_time_zone(club, zones):
    club.create(people=TWO)
    club.say("France", f"set time zone {zones[0]}")
    club.say("France", "set absence 10 Mar to 12 Mar")
    club.say("France", f"set time zone {zones[1]}")
    answer = club.say("France", "set absence 9 Mar\nset absence 13 Mar").text
    assert f"10 Mar 2030 to 12 Mar 2030 (Pacific/{zones[0]} time)" in answer
    assert "overlaps" not in answer


def cancelled(club, seat):
    """The days that it cost."""
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        absences.cancel(game, game.seats[seat], None)
        return 21 - absences.days_left(game, game.seats[seat])


# The second deadline would fall at noon on 5 March. An absence holds the day after it too.
@pytest.mark.parametrize("old_rows", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "costs"),
    [
        ("5 Mar to 10 Mar", "5 Mar to 10 Mar", [0, 6]),
        ("5 Mar to 10 Mar", "4 Mar to 20 Mar", [0, 17]),
        ("4 Mar to 20 Mar", "5 Mar to 10 Mar", [10, 6]),
        ("8 Mar to 10 Mar", "5 Mar to 20 Mar", [0, 16]),
        ("2 Mar to 6 Mar", "7 Mar to 15 Mar", [3, 9]),
        ("6 Mar to 15 Mar", "2 Mar to 12 Mar", [3, 9]),
    ],
)
def test_time_that_two_holidays_gave_is_charged_once(club, first, second, costs, old_rows):
    club.create(people=TWO)
    club.say("France", f"set absence {first}")
    club.say("Germany", f"set absence {second}")
    club.wait(hours=48)
    if old_rows:
        with club.context.writing() as tx:
            for away in tx.db.exec(select(Absence)):
                away.zone, away.gave = "", []
    assert [cancelled(club, "France"), cancelled(club, "Germany")] == costs


def test_a_holiday_booked_inside_a_deadline_that_has_moved_costs_nothing(club):
    club.create(people=TWO)
    club.say("Germany", "set absence 5 Mar to 10 Mar")
    club.wait(hours=48)
    assert "which cost you 6 days" in club.say("Germany", "cancel absence").text
    club.say("France", "set absence 4 Mar to 10 Mar")
    assert cancelled(club, "France") == 0


def test_time_that_a_phase_did_not_use_is_not_charged(club):
    club.create(people=TWO, ruleset="diplomacy")
    club.say("France", "set absence 5 Mar to 20 Mar")
    club.wait(hours=48)
    club.wait(days=4)
    club.say("gm", "phase F1901M\nterminate\nreason: enough")
    assert cancelled(club, "France") == 2


def test_a_holiday_in_an_old_export_keeps_its_dates_and_its_cost(club, tmp_path):
    club.create(people=TWO)
    club.say("France", "set time zone Tokyo")
    club.say("France", "set absence 3 Mar to 10 Mar")
    club.say("France", "set time zone Honolulu")
    club.wait(hours=48)
    with club.context.reading() as tx:
        old = json.loads(exports.export(LoadedGame.named(tx, "lantern")))
    for column in ("zone", "gave", "refunded"):
        del old["tables"]["absence"][0][column]
    old["sha256"] = imports.read(json.dumps(old)).digest()
    other = Club(tmp_path / "other")
    other.time = club.time
    with other.context.writing() as tx:
        game = imports.import_game(tx, imports.read(json.dumps(old)))
        imports.move_in(game)
        (away,) = game.absences()
        assert absences.described(game, game.seats["France"], away) == "3 Mar 2030 to 10 Mar 2030"
    assert cancelled(other, "France") == 7
    other.context.engine.dispose()
