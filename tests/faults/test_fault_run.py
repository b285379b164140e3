"""The short fault run. `make faults` is the long one."""

import random

import pytest

from tests.faults.run import Report, _draw, run
from tests.support.cluster import EMBEDDED, SERVED
from tests.support.servers import program

pytestmark = pytest.mark.timeout(900)
FEWER = {name: command for name, command in SERVED.items() if name != "web-2"}


def test_every_kind_of_fault_hits_a_served_judge_and_nothing_is_lost(tmp_path):
    program("redis-server")
    report = run(tmp_path, FEWER, games=50, faults=9, hits=1, deadline=25, pause=2)
    assert not report.breaches, str(report)


def test_an_embedded_judge_is_killed_and_nothing_is_lost(tmp_path):
    report = run(tmp_path, EMBEDDED, games=6, faults=2, hits=1, deadline=10)
    assert not report.breaches, str(report)


def draw_faults(hits_work):
    report = Report()
    for kind in _draw(list("abcde"), report, faults=25, hits=20, random=random.Random(0)):
        report.faults[kind] += 1
        report.hits[kind] += hits_work
    return report


def test_faults_go_on_until_each_kind_has_its_hits():
    assert draw_faults(hits_work=True).hits == dict.fromkeys("abcde", 20)


def test_faults_that_hit_nothing_fail_the_run():
    with pytest.raises(AssertionError, match="no work to hit"):
        draw_faults(hits_work=False)
