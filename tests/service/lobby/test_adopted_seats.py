"""Who sits where in a game that was begun elsewhere, and when it starts."""

import random
from itertools import permutations

import pytest

from gm.games import registry
from gm.service.lobby import dealing
from tests.support.club import JUDGE, Club, address, letter
from tests.web.visitors import Visitor, site_of

TWO_POWERS = "F1903M\nEngland: F Lon\nCenters: Lon\nFrance: A Par\nCenters: Par"


def forming(tmp_path, words):
    club = Club(tmp_path, creators="anyone")
    club.deliver(letter(address("gm"), JUDGE, f"create game lantern {words}"))
    club.agree("gm")
    return club


def invite(club, seats):
    club.say("gm", "\n".join(f"invite {address(who)} as {seat}" for who, seat in seats.items()))


@pytest.mark.parametrize("colours", ["Red Blue White", "White Red Blue"])
def test_a_named_colour_is_not_drawn_by_lot(tmp_path, colours):
    club = forming(tmp_path, "catan size=3")
    seats = dict(zip(("ann", "bob", "cat"), colours.split(), strict=True))
    club.say("gm", f"adopt\n{registry.load('catan').position_help}end")
    invite(club, seats)
    for who in seats:
        club.agree(who)
    for who, seat in seats.items():
        assert any(f"you play {seat}" in mail.text for mail in club.mails(who))


def test_no_wish_moves_a_named_seat_and_a_full_table_starts_on_adoption(tmp_path):
    club = forming(tmp_path, "diplomacy")
    seats = {"ann": "France", "bob": "England"}
    invite(club, seats)
    for who, wish in (("ann", "England"), ("bob", "France")):
        club.agree(who)
        club.deliver(letter(address(who), JUDGE, f"join lantern\nprefer {wish}"))
        club.agree(who)
        assert f"You will play {seats[who]}" in club.last(who).text
    club.say("gm", f"adopt\n{TWO_POWERS}\nend")
    assert any("lantern has started, paused" in mail.text for mail in club.mails("gm"))
    for who, seat in seats.items():
        assert f"you play {seat}" in club.last(who).text


def test_a_seat_named_for_two_goes_to_the_first_to_accept(tmp_path):
    club = forming(tmp_path, "diplomacy")
    club.say("gm", f"adopt\n{TWO_POWERS}\nend")
    invite(club, {"ann": "France", "bob": "France"})
    club.agree("ann")
    club.agree("bob")
    assert "You will play France" in club.last("ann").text
    assert "France has found a player" in club.last("bob").text


def join(club, who, words=""):
    club.deliver(letter(address(who), JUDGE, f"join lantern\n{words}"))
    if "confirm" in club.last(who).text:
        club.agree(who)
    return club.last(who).text


def played(club, who):
    (start,) = [mail.subject for mail in club.mails(who) if "you play" in mail.subject]
    return start.split("you play ")[1].partition(";")[0]


def test_a_named_seat_is_kept_from_others_until_its_invitation_is_cancelled(tmp_path):
    club = forming(tmp_path, "diplomacy listed=yes")
    club.say("gm", f"adopt\n{TWO_POWERS}\nend")
    invite(club, {"ann": "France"})
    assert "You have joined" in join(club, "bob", "prefer France")
    assert "are kept for people" in join(club, "cat")
    club.say("gm", "uninvite France")
    join(club, "cat")
    assert (played(club, "bob"), played(club, "cat")) == ("France", "England")


def test_a_kept_seat_goes_to_a_bot_and_not_to_another_person(tmp_path):
    club = forming(tmp_path, "diplomacy listed=yes")
    club.say("gm", f"adopt\n{TWO_POWERS}\nend")
    invite(club, {"ann": "France"})
    join(club, "bob", "prefer France")
    club.say("gm", "fill with bots")
    assert played(club, "bob") == "England"


def test_a_named_seat_binds_in_a_new_game_and_at_another_address(tmp_path):
    club = forming(tmp_path, "diplomacy listed=yes")
    join(club, "bob", "prefer France")
    club.deliver(letter(address("ann"), JUDGE, "register"))
    club.agree("ann")
    club.deliver(letter(address("ann"), JUDGE, f"I am also {address('work')}"))
    club.agree("ann")
    club.agree("work")
    invite(club, {"work": "fra"})
    ann = Visitor(site_of(club), club, "ann")
    assert "You are invited to play France" in ann.get("/games/lantern").text
    club.agree("work", "confirm\nprefer Italy")
    club.say("gm", "fill with bots")
    assert played(club, "ann") == "France"


def test_a_position_without_a_named_seat_is_refused(tmp_path):
    club = forming(tmp_path, "diplomacy")
    invite(club, {"ann": "Italy"})
    club.agree("ann")
    assert "has joined as Italy" in club.say("gm", f"adopt\n{TWO_POWERS}\nend").text
    invite(club, {"ann": "France"})
    assert "will start paused" in club.say("gm", f"adopt\n{TWO_POWERS}\nend").text


def test_no_deal_is_cheaper_than_the_one_that_is_found():
    chance = random.Random(17)
    for _ in range(200):
        seats = chance.randint(1, 5)
        costs = [chance.choices(range(6), k=seats) for _ in range(chance.randint(0, seats))]
        totals = {
            deal: sum(row[seat] for row, seat in zip(costs, deal, strict=True))
            for deal in permutations(range(seats), len(costs))
        }
        assert totals[tuple(dealing.cheapest(costs))] == min(totals.values())


def test_forty_seats_are_dealt():
    costs = [[abs(39 - person - seat) for seat in range(40)] for person in range(40)]
    assert dealing.cheapest(costs) == list(range(39, -1, -1))
