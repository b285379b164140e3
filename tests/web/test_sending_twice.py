"""A form that is sent again does nothing more, and is answered as it was the first time."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import func, select

from gm.service.ops import pruning
from gm.store.tables import ApiKey, FormAnswer, Press
from gm.web.common import once
from tests.support.browser import Page
from tests.web.visitors import FRANCE, Visitor, site_of, typed

HOLDS = "A PAR H\nA MAR H\nF BRE H"


def rows(club, table):
    with club.context.reading() as tx:
        return tx.db.exec(select(func.count()).select_from(table)).one()


def twin(visitor, site):
    """The same browser, before it has had any later answer."""
    other = Visitor(site, visitor.club)
    other.client.set_cookie("fogpost", visitor.client.get_cookie("fogpost").value)
    return other


def test_orders_that_ran_the_phase_are_not_refused_or_kept_as_a_draft(club, site):
    club.create(people=["France"], ruleset="diplomacy")
    france = Visitor(site, club, "France")
    page = france.get(FRANCE)
    france.submit(page, orders=HOLDS, do="send")
    club.work()
    again = france.submit(page, orders=HOLDS, do="send")
    assert (again.status, typed(again)) == (200, "")
    assert "3 orders filed for Spring 1901 moves" in again.text
    assert "Spring 1901 moves is over now, and this page is for Fall 1901 moves" in again.text
    assert (club.position()["phase"], club.on_file("France")) == ("F1901M", [])
    assert "orders filed" not in france.get(FRANCE).text


def test_refused_lines_do_not_become_the_next_phases_draft(club, france):
    page = france.get(FRANCE)
    assert typed(france.submit(page, orders="A PAR H\nA MAR - Moon")) == "A MAR - Moon"
    club.work()
    club.wait(hours=48)
    again = france.submit(page, orders="A PAR H\nA MAR - Moon")
    assert typed(again) == ""
    assert "not filed for it:A MAR - Moon" in again.text
    assert once.REPEATED in again.text


@pytest.mark.databases("sqlite", "postgresql")
def test_posts_that_race_through_several_sites_act_once(club):
    club.create(press="white")
    sites = [site_of(club), site_of(club)]
    france = Visitor(sites[0], club, "France")
    page = france.get(f"{FRANCE}/press/italy")
    taps = [twin(france, site) for site in sites * 2]
    with ThreadPoolExecutor(len(taps)) as pool:
        answers = list(pool.map(lambda tap: tap.submit(page, text="Peace?"), taps))
    assert [(each.status, each.text.count("Peace?")) for each in answers] == [(200, 1)] * 4
    assert rows(club, Press) == 1


def test_a_changed_form_is_a_new_submission_even_if_it_is_changed_back(club, france):
    page = france.get(FRANCE)
    for order in ("A PAR - BUR", "A PAR - GAS", "A PAR - BUR"):
        france.submit(page, orders=order)
        assert club.on_file("France") == [order]


@pytest.mark.parametrize("by", ["the next page", "another device", "mail"])
def test_orders_that_were_replaced_are_filed_again_from_their_old_page(club, site, france, by):
    old = france.get(FRANCE)
    france.submit(old, orders="A PAR - BUR")
    club.work()
    if by == "mail":
        club.say("France", "A PAR - GAS")
    else:
        device = france if by == "the next page" else Visitor(site, club, "France")
        device.post(FRANCE, orders="A PAR - GAS")
    assert club.on_file("France") == ["A PAR - GAS"]
    france.submit(old, orders="A PAR - BUR")
    assert club.on_file("France") == ["A PAR - BUR"]
    receipts = len(club.rows("France"))
    france.submit(old, orders="A PAR - BUR")
    assert len(club.rows("France")) == receipts


def test_a_form_that_another_has_undone_acts_again_but_once(club, site, france):
    old = france.get(f"{FRANCE}/tokens")
    france.submit(old, label="bot")
    france.post(f"{FRANCE}/press/italy", text="Well?")
    for tap in (twin(france, site), france, france):  # the first answer is thrown away
        tap.submit(old, label="bot")
        assert rows(club, ApiKey) == 2


def test_the_next_person_at_a_browser_gets_no_answer_of_the_last(club, france):
    tokens = france.get(f"{FRANCE}/tokens")
    france.submit(tokens, label="bot")
    account = france.get("/account")
    france.submit(account, "/sign-out")
    france.sign_in("Italy")
    assert "fogpost_" not in france.submit(tokens, label="bot").html
    assert france.submit(account, "/sign-out").status == 400  # not told that it was done
    assert rows(club, ApiKey) == 1


def test_the_same_words_from_a_new_page_are_sent_again(club, france):
    for _ in range(2):
        france.post(f"{FRANCE}/press/italy", text="Well?")
    assert rows(club, Press) == 2


def test_a_refused_form_can_be_sent_again_once_its_cause_is_gone(club, france, monkeypatch):
    page = france.get(f"{FRANCE}/tokens")
    with monkeypatch.context() as patch:
        patch.setattr("gm.service.accounts.api_keys.MOST_PER_SEAT", 0)
        assert france.submit(page, label="bot").status == 400
    assert "Copy it now" in france.submit(page, label="bot").text


def test_a_token_is_made_once_shown_to_both_taps_and_never_stored(club, france):
    page = france.get(f"{FRANCE}/tokens")
    shown = [re.search(r"fogpost_\w+", france.submit(page, label="x").html)[0] for _ in range(2)]
    assert (shown[0], rows(club, ApiKey)) == (shown[1], 1)
    assert "fogpost_" not in france.get(f"{FRANCE}/tokens").html
    with club.context.reading() as tx:
        assert not any(b"fogpost_" in row.answer for row in tx.db.exec(select(FormAnswer)))


def test_both_taps_sign_in_but_a_later_repeat_does_not(club, site):
    club.create()
    first = Visitor(site, club)
    code = first.ask_code("France")
    page = first.get("/sign-in/code")
    second, late = twin(first, site), twin(first, site)
    for tap in (first, first, second):  # with the new cookie, and with the old one
        assert tap.submit(page, code=code).status == 200
        assert tap.get("/account").url == "/account"
    stranger = Visitor(site, club)
    stranger.submit(page, code=code)
    club.wait(minutes=6)
    late.submit(page, code=code)
    assert stranger.get("/account").url == late.get("/account").url == "/sign-in"


def test_a_download_is_made_once_and_given_to_both_taps(club, site):
    club.create()
    gm, path = Visitor(site, club, "gm"), "/games/lantern/gm/console/do/export"
    form = dict(gm.get(path).filled(reason="A backup"))
    first, second = (gm.client.post(path, data=form) for _ in range(2))
    assert "attachment" in second.headers["Content-Disposition"]
    assert first.data == second.data
    assert Page(gm.get("/games/lantern/gm/overrides").html).text.count("taken a copy") == 1


def test_a_later_download_from_the_same_page_is_not_the_old_copy(club, site):
    club.create()
    gm, path = Visitor(site, club, "gm"), "/games/lantern/gm/console/do/export"
    form = dict(gm.get(path).filled(reason="A backup"))
    assert gm.client.post(path, data=form).status_code == 200
    club.wait(minutes=1)
    later = gm.client.post(path, data=form)
    assert (later.status_code, "the game has changed" in later.text) == (409, True)


def test_old_answers_are_forgotten(club, france):
    france.post(FRANCE, orders="A PAR H")
    assert rows(club, FormAnswer)
    now = club.context.now() + pruning.KEEP_FORM_ANSWERS
    club.context.now = lambda: now
    pruning.prune(club.context)
    assert rows(club, FormAnswer) == 0
