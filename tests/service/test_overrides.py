from datetime import timedelta

import pytest

from gm.service import overrides
from gm.service.judge import Declined
from gm.service.sitting import Sitting
from tests.support.positions import ARMED, TWO


def host(club, action, *arguments):
    with club.judge.writing() as desk:
        action(Sitting.named(desk, "lantern"), *arguments)
    club.work()


def test_an_extension_is_told_with_its_reason(club):
    club.create(people=TWO)
    host(club, overrides.extend, 86400, "A storm <b>")
    assert club.deadline() - club.time == timedelta(hours=72)
    assert "by 1 day. The reason: A storm <b>" in club.last("France").text
    with pytest.raises(Declined, match="Give a reason"):
        host(club, overrides.extend, 86400, " ")


def test_only_the_named_phase_is_run_and_nobody_has_missed_it(club):
    club.create(people=TWO, position=ARMED, settings={"misses": "1"})
    club.say("France", "A MAR - SPA")
    host(club, overrides.process, "s1902m", "We are all here")
    result = club.last("Germany")
    assert (result.subject, "We are all here" in result.text) == ("[lantern] S1902M results", True)
    assert "disorder" not in result.text
    with pytest.raises(Declined, match="the open phase is F1902M"):
        host(club, overrides.process, "S1902M", "again")
    assert club.position()["units"]["France"] == ["A BUR", "A SPA"]
