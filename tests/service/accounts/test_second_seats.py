"""Nobody sees two seats, or a whole fogged position, without the table being told."""

import re

import pytest

from gm.service.accounts import accounts
from gm.service.admin.overrides import acts, kinds
from gm.service.core.loaded_game import LoadedGame
from gm.service.lobby import delete_account
from tests.support.club import JUDGE, Club, address, letter
from tests.support.positions import FOGGED, TWO

THREE = ("France", "Germany", "Italy")
LISTED = {"listed": "yes"}


def told(club, who):
    return " ".join(" ".join(mail.text for mail in club.mails(who)).split())


def test_a_table_is_told_that_its_playing_gm_set_up_the_position(tmp_path):
    club, gm = Club(tmp_path, creators="anyone"), address("gm")
    club.deliver(letter(gm, JUDGE, "create game lantern nuclear listed=yes"))
    club.agree("gm")
    forming = next(mail for mail in club.mails("gm") if "is forming" in mail.text)
    position = "Spring 1902\nFrance: A PAR\nFrance centers: PAR\nItaly: A ROM\nItaly centers: ROM"
    club.say("gm", f"adopt\n{position}\nend\njoin lantern", to=forming)
    club.deliver(letter(address("ann"), JUDGE, "join lantern"))
    club.agree("ann")
    assert "may know the whole starting position" in told(club, "ann")
    assert "sees no more" not in told(club, "ann")


@pytest.mark.parametrize("second", [address("Germany"), "germany+2@players.example"])
def test_one_person_in_two_seats_from_the_start_is_announced(club, second):
    players = {"France": address("France"), "Germany": address("Germany"), "Italy": second}
    club.create(players=players | dict.fromkeys(["Austria", "England", "Russia", "Turkey"], "bot"))
    assert "2 seats, and has seen the secrets of each: Germany, Italy." in told(club, "France")


@pytest.mark.parametrize("anonymous", [False, True])
@pytest.mark.parametrize("by", ["host", "GM"])
def test_a_second_seat_is_announced_even_at_a_quiet_table(club, by, anonymous):
    club.create(people=THREE, anonymous=anonymous, settings={"quiet": "yes"})
    if by == "host":
        club.override(kinds.Replace("Italy", address("Germany")))
    else:
        club.say("gm", f"replace Italy with {address('Germany')}")
        club.agree("Germany")
    which = "another seat" if anonymous else "Germany"
    assert f"Italy's new player has also played {which}" in told(club, "France")


def delete_own_account(club):
    with club.context.writing() as tx:
        delete_account.delete_account(tx, accounts.find(tx, address("Germany")))
    return address("Germany")


def move_on_twice(club):
    for old, new in ((address("Germany"), "b@else.example"), ("b@else.example", "c@else.example")):
        club.say(old, f"set address {new}", to=None if new[0] == "b" else club.last(old))
        club.agree(old)
        club.agree(new)
    return "b@else.example"


def add_a_tag(club):
    return "germany+again@players.example"


@pytest.mark.parametrize("disguise", [delete_own_account, move_on_twice, add_a_tag])
def test_no_disguise_takes_a_second_seat(club, disguise):
    club.create(people=THREE, settings=LISTED)
    club.override(kinds.Eject("Italy"))
    sender = disguise(club)
    club.deliver(letter(sender, JUDGE, "take over Italy in lantern"))
    assert re.search("You have held a seat", club.last(sender).text)


def test_a_gm_who_has_looked_takes_no_seat_under_a_tag(club):
    club.create(people=TWO, position=FOGGED, settings=LISTED)
    club.say("gm", "truth")
    club.override(kinds.Eject("Germany"))
    club.deliver(letter("gm+x@players.example", JUDGE, "take over Germany in lantern"))
    assert "cannot take a seat" in club.last("gm+x@players.example").text


def offer_italy_to(club, who, **plan):
    club.create(people=THREE, gm=address("France"), **plan)
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        game.seats["Italy"].offered = True
        said = acts.make(game, game.gms[0], kinds.Replace("Italy", who), "gone quiet")
    club.work()
    return said


@pytest.mark.parametrize(
    ("who", "anonymous", "at_once"),
    [
        (address("ann"), False, True),
        (address("ann"), True, False),
        (address("Germany"), False, False),
        (address("Germany"), True, False),
        (address("germany+2"), False, False),
        (address("france+2"), False, False),
    ],
)
def test_a_playing_gm_alone_gives_an_offered_seat_only_to_a_newcomer(club, who, anonymous, at_once):
    said = offer_italy_to(club, who, anonymous=anonymous)
    assert ("changes hands when they accept" in said) == at_once
    assert ("asked to approve" in said) != at_once


def test_a_playing_gm_gets_no_second_seat_under_another_spelling(club):
    offer_italy_to(club, address("france+2"), anonymous=True)
    club.say("Germany", "approve 1")
    club.agree(address("france+2"))
    assert "A GM who has played one seat cannot take another" in told(club, address("france+2"))
