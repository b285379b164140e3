"""A phase waits for every refusal, and not for long for one address's bounces."""

from datetime import timedelta

import pytest
from sqlmodel import select

from gm.mail.inbound import process_inbox
from gm.mail.transport import refusals
from gm.service.admin import dashboard, mail_log
from gm.service.core.loaded_game import LoadedGame
from gm.service.ops import outbox, set_aside
from gm.service.queues import ranks, returned_sends, send_rate, server_errors
from gm.service.uptime import provider_refusals
from gm.store.tables import Outbox, Player
from tests.mail.dispatch.test_returned_mail import report
from tests.support.club import JUDGE, Club, address, letter
from tests.support.positions import TWO

SPAM = "550 5.7.1 Message rejected as spam"
LIMIT = "550 5.4.5 Daily user sending limit exceeded"
FRANCE = address("France")


@pytest.fixture
def game(tmp_path):
    club = Club(tmp_path, send_rate="100/day")
    club.create(people=TWO, ruleset="diplomacy")
    return club


def bounce(club, row, said):
    returned = f"Message-ID: {row.message_id}\nX-Try: {row.attempts} {club.time}"
    club.deliver(report(said, returned, about=row.address), work=False, envelope_from="")
    process_inbox.drain(club.context)


def spend(club, count):
    with club.context.writing() as tx:
        for n in range(count):
            times = {"created_at": tx.now, "sent_at": tx.now}
            tx.db.add(
                Outbox(address="x@x.example", message_id=f"<{n}>", post="{}", rank=0, **times)
            )


def has_run(club):
    return club.position()["phase"] != "S1901M"


def failing(club):
    with club.context.reading() as tx:
        return tx.db.exec(select(Player.address).where(Player.failing != "")).all()


def bounce_until_the_phase_runs(club, said, *seats):
    began, done = club.time, dict.fromkeys(seats, 0)
    while not has_run(club) and club.time - began < timedelta(days=8):
        for seat in seats:
            for row in club.rows(seat)[done[seat] :]:
                bounce(club, row, said)
            done[seat] = len(club.rows(seat))
        club.work()
        club.wait(hours=4)
    return club.time - began


@pytest.mark.parametrize("said", [SPAM, LIMIT])
def test_one_address_that_bounces_everything_is_marked_and_stalls_nothing(game, said):
    assert bounce_until_the_phase_runs(game, said, "France") <= timedelta(hours=60)
    assert failing(game) == [FRANCE] and len(game.rows("France")) <= 6
    assert any("is not arriving" in mail.text for mail in game.mails("gm"))


def test_when_all_mail_bounces_nobody_is_marked_and_the_wait_has_an_end(game):
    took = bounce_until_the_phase_runs(game, SPAM, *TWO, "gm")
    assert timedelta(days=3) < took <= timedelta(days=5) and not failing(game)


def test_a_bounce_of_a_prompt_that_was_answered_moves_no_deadline(game):
    deadline = game.deadline()
    game.say("France", "A PAR - BUR")
    game.wait(hours=43)
    bounce(game, game.rows("France")[0], SPAM)
    game.wait(hours=4)
    assert game.deadline() == deadline


def test_a_send_counts_once_toward_the_quota_however_often_it_comes_back(game):
    spend(game, 100 - len(game._rows))
    for n in range(3):
        bounce(game, game.rows("France")[0], f"{SPAM} {n}")
    with game.context.reading() as tx:
        assert len(returned_sends.recent(tx)) == 1 and send_rate.current(tx).lowest < 0


def test_the_console_shows_that_some_mail_is_refused(game):
    bounce(game, game.rows("France")[0], SPAM)
    with game.context.reading() as tx:
        loaded = LoadedGame.named(tx, "lantern")
        concerns = dashboard.needs_attention(loaded, loaded.seats["gm"])
    assert any(provider_refusals.HEADING in line.text for line in concerns)


def test_a_strangers_bounce_pauses_nothing(game):
    game.deliver(letter("x@else.example", JUDGE, "help"))
    bounce(game, game.rows("x@else.example")[0], LIMIT)
    with game.context.reading() as tx:
        assert server_errors.current(tx, server_errors.REFUSING) is None
    game.wait(hours=5)
    assert len(game.rows("x@else.example")) == 1


@pytest.mark.parametrize(
    "said", ["550 5.2.2 Daily quota exceeded", "550 Recipient's daily quota exceeded"]
)
def test_a_readers_quota_is_not_the_judges(said):
    assert not refusals.blames_judge(said)


@pytest.mark.parametrize("how", ["another address", "mistyped game", "two games", "eleventh"])
def test_a_phase_waits_for_any_refusal_of_orders(game, how):
    start = game.last("France")
    if how == "two games":
        game.create("harbour", people=TWO, ruleset="diplomacy")
    if how == "eleventh":
        for n in range(ranks.MOST_URGENT):
            game.say("France", f"A PAR - {('BUR', 'PIC')[n % 2]}\nA MAR - MOS", to=start)
    game.wait(hours=40)
    game.wait(hours=7)
    spend(game, 90 if how == "eleventh" else 100)
    mails = {
        "another address": start.reply("A PAR - BUR", sender="me@work.example"),
        "mistyped game": letter(FRANCE, JUDGE, "SIGNON Flanturn secret12\nA PAR - BUR\nSIGNOFF"),
        "two games": letter(FRANCE, JUDGE, "A PAR - BUR"),
        "eleventh": start.reply("A PAR - XYZ"),
    }
    count = len(game.rows("France"))
    game.deliver(mails[how])
    game.wait(hours=10)
    assert not has_run(game)
    if how != "eleventh":
        game.wait(hours=15)
    assert len(game.rows("France")) > count and game.deadline() > game.time
    assert outbox.lease(game.context) is None


def test_a_request_to_send_a_mail_again_ranks_as_a_refusal(game):
    token = mail_log.outgoing_of(game.rows("France")[0]).token
    with game.context.writing() as tx:
        set_aside.record(tx, [set_aside.SetAside("INBOX", 1, 1, tx.now, tx.now, token=token)], [])
    game.work()
    assert "send it again" in " ".join(game.last("France").text.split())
    assert game.rows("France")[-1].rank == ranks.Rank.REFUSAL


def test_the_mail_log_says_why_a_mail_was_not_carried_out(game):
    start = game.last("France")
    marked = start.reply("A PAR - BUR")
    marked["Auto-Submitted"] = "auto-replied"
    game.deliver(marked)
    game.deliver(start.reply("A PAR - BUR", sender="me@work.example"))
    game.deliver(letter(FRANCE, JUDGE, "SIGNON Flantern secret12"))
    with game.context.reading() as tx:
        items = mail_log.listed(LoadedGame.named(tx, "lantern"), None, 100)
    fates = [item.fate for item in items if item.incoming]
    for words in ("automatic reply", "did not prove", "wrong password"):
        assert sum(words in fate for fate in fates) == 1
