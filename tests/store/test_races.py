"""What SQLite's one write lock rules out, and PostgreSQL does not. Each race is staged."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from sqlmodel import select, text

from gm.mail.inbound import intake, process_inbox
from gm.service.accounts import accounts
from gm.service.core import plans
from gm.service.core.context import Declined, retrying_conflicts
from gm.service.core.loaded_game import LoadedGame
from gm.service.lobby import lobby
from gm.service.ops import outbox
from gm.service.play import orders, phases
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.service.uptime import outages
from gm.store import database, revisions
from gm.store.tables import Game, Inbox, Outbox
from gm.web.app import create_app
from tests.support.club import JUDGE, POWERS, address, letter
from tests.support.servers import eventually

pytestmark = pytest.mark.databases("postgresql")
TWO = ("France", "Germany")


@pytest.fixture
def aside():
    with ThreadPoolExecutor(4) as pool:
        yield pool.submit


@pytest.fixture
def waits(postgres):
    """Returns once the other thread waits for a lock, or has not needed to."""

    def until(other):
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
        eventually(lambda: other.done() or postgres.sql(waiting), "the other writer")

    return until


def rows(club, query):
    with club.context.reading() as tx:
        return tx.db.exec(query).all()


def write(club, *readers):
    with club.context.writing() as tx:
        for who in readers:
            mail_queue.to_address(tx, address(who), OutgoingMail(kind="notice", heading="Hello"))


def test_a_deadline_waits_for_a_mail_that_is_being_stored(club, aside, waits):
    club.create(people=TWO)
    reply, club.time = club.last("France").reply("A PAR - BUR"), club.deadline()
    with club.context.writing() as tx:
        tx.set_pulse(outages.SWEEP, club.time)
    with club.context.writing() as tx:
        intake.accept(tx, reply.as_bytes(), reply["To"])
        club.time += timedelta(seconds=1)
        closing = aside(phases.catch_up, club.context)
        waits(closing)
    closing.result()
    club.work()
    assert "A BUR" in club.position()["units"]["France"]


def test_four_readers_keep_each_games_mail_in_order(club, aside):
    spaces, replies = ("BUR", "GAS", "PIC"), []
    for name in ("one", "two"):
        club.create(name, people=TWO)
        replies += [club.last("France").reply(f"A PAR - {space}") for space in spaces]
    for reply in replies:
        club.deliver(reply, work=False)
    readers = [
        aside(process_inbox.process_available, club.context, lambda: False) for _ in range(3)
    ]
    process_inbox.drain(club.context)
    [reader.result() for reader in readers]
    assert club.on_file("France", "one") == club.on_file("France", "two") == ["A PAR - PIC"]
    assert rows(club, select(Inbox.outcome)) == ["acted"] * 6
    assert len([post for post in rows(club, select(Outbox.post)) if '"receipt"' in post]) == 6


def test_a_mail_does_not_act_for_a_seat_that_changed_hands_meanwhile(club, aside, waits):
    club.create(people=TWO)
    club.deliver(club.last("France").reply("A PAR - BUR"), work=False)
    with club.context.writing() as tx:
        LoadedGame.named(tx, "lantern").seats["France"].token_round += 1
        reading = aside(process_inbox.drain, club.context)
        waits(reading)
    reading.result()
    assert club.on_file("France") == []


def test_a_second_sender_does_not_overtake_a_mail_that_is_being_leased(club):
    write(club, "ann", "ann", "bob")
    with club.context.writing() as tx:
        tx.db.get_one(Outbox, 1, with_for_update=True)
        assert outbox.lease(club.context).address == address("bob")
        assert outbox.lease(club.context) is None


def test_a_lease_lasts_as_long_as_its_sender(club):
    write(club, "ann")
    with outbox.sender(club.context) as name:
        leased = outbox.lease(club.context, name)
        with club.context.writing() as tx:
            outbox.retry_now(tx)  # another worker starts
        outbox.end_dead_leases(club.context)
        assert outbox.lease(club.context) is None
    outbox.end_dead_leases(club.context)
    assert outbox.lease(club.context).id == leased.id


def test_two_enrol_one_address_and_two_take_one_name(club, aside, waits):
    players = dict.fromkeys(POWERS, "bot")
    plan = plans.Plan(name="lantern", ruleset="diplomacy", gm=address("ann"), players=players)

    def writing(action, what):
        with club.context.writing() as tx:
            return action(tx, what)

    with club.context.writing() as tx:
        first = accounts.enrol(tx, address("ann"))
        second = aside(writing, accounts.enrol, address("ann"))
        waits(second)
    assert second.result().id == first.id
    with club.context.writing() as tx:
        lobby.create(tx, plan)
        rival = aside(writing, lobby.create, plan)
        waits(rival)
    with pytest.raises(Declined, match="already a game called lantern"):
        rival.result()


def test_the_loser_of_a_deadlock_tries_again(club, aside):
    for name in ("one", "two"):
        club.create(name, people=TWO)
    both, tries = Barrier(2), []

    def lock_both(first, second):
        tries.append(first)
        with club.context.writing() as tx:
            tx.db.exec(text("SET LOCAL deadlock_timeout = '50ms'"))
            tx.lock_game(first).grace_seconds += 1
            if tries.count(first) == 1:
                both.wait()
            tx.lock_game(second).grace_seconds += 1

    for done in [aside(retrying_conflicts, lambda o=o: lock_both(*o)) for o in ((1, 2), (2, 1))]:
        done.result()
    assert len(tries) == 3 and rows(club, select(Game.grace_seconds)) == [2, 2]


@pytest.mark.parametrize("kind", ["reading", "writing"])
def test_an_onlooker_never_sees_half_of_a_step(club, kind):
    club.create(people=["France"])
    with getattr(club.context, kind)() as tx:
        seen = LoadedGame.named(tx.without_lock(), "lantern")
        with club.context.writing() as other:
            game = LoadedGame.named(other, "lantern")
            orders.set_ready(game, game.seats["France"], True)
        phases.catch_up(club.context)
        assert club.position()["phase"] != "S1901M"
        assert seen.clock_for(None).prompt == "S1901M"


def test_processes_that_start_at_once_migrate_once(postgres, aside):
    url = postgres.empty()
    with database.transaction(url, writer=True) as connection:
        second = aside(revisions.migrate, url)
        eventually(lambda: postgres.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), "the second")
        revisions.upgrade(connection)
    assert second.result() is None and revisions.revision(url) == revisions.newest()


def test_nul_and_ids_past_32_bits(club):
    with club.context.writing() as tx:
        for table in ("inbox", "outbox", "journal", "snapshot"):
            tx.db.exec(text(f"SELECT setval('{table}_id_seq', {2**31})"))
    club.create(people=TWO, settings={"listed": "yes"})
    club.say("France", "A PAR - BUR\npress to Germany\nPeace\0 now\nendpress")
    assert club.on_file("France") == ["A PAR - BUR"] and "Peace" in club.last("Germany").text
    club.deliver(letter(address("ann"), JUDGE, "status lan\0tern\nregister\nName: A\0nn"))
    assert "fault" not in rows(club, select(Inbox.outcome))
    site = create_app(club.context).test_client()
    assert site.get("/games/lan%00tern").status_code == 404
    assert site.get(f"/games/lantern/public/history/S1901M?replay={2**70}").status_code == 404
