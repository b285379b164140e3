"""A host with nothing but a personal mailbox runs a game from home."""

import itertools

from tests.support.club import letter
from tests.support.dovecot import dovecot
from tests.support.provider import Provider
from tests.support.servers import Host
from tests.support.table import Table

ME, FRIEND = "me@club.example", "friend@else.example"


def test_two_years_with_press_and_a_restart_through_a_personal_mailbox(tmp_path):
    with dovecot() as server:
        box, folders = server.account(), itertools.cycle(["INBOX", "INBOX", "Unwanted", "INBOX"])
        box.put(letter(FRIEND, ME, "A private matter.", "Read already"), flags=["\\Seen"])
        box.put(letter(FRIEND, ME, "A private matter.\nhelp", "Not yet read"))
        personal = box.contents()

        def post(mail):
            box.put(letter(FRIEND, ME, "A private matter again.", "Dinner"))
            box.put(mail, next(folders))

        def keep_a_copy(recipient, raw):
            box.put(raw, "Sent")

        relay = Provider(
            "smtp+starttls", server.authority.server_context(), ME, forward=keep_a_copy
        )
        host = Host(
            tmp_path,
            address=ME,
            smtp_url=relay.url,
            imap_url=box.url("imaps"),
            ca_file=server.authority.file,
            poll_seconds=0.3,
        )
        with relay:
            table = Table(host, relay, post=post)
            with host.serving():
                while "1902" not in table.phase():
                    table.play_turn()
                phase = table.phase()
                first, *others = table.write_turn()
                post(first)
            for reply in (*others, first):  # while the judge is down, and one of them twice
                post(reply)
            with host.serving():
                table.await_phase_after(phase)
                table.await_quiet()
                while "1903" not in table.phase():
                    table.play_turn()
                table.check()
        after = box.contents()

    assert personal.items() <= after.items()
    assert [key for key, (flags, _) in after.items() if b"\\Seen" in flags] == [("INBOX", 1)]
    assert not relay.to(FRIEND)
    assert not any("http" in mail.text for mail in relay.mails)
    for kept in (tmp_path / "data").glob("fogpost.db*"):
        assert b"A private matter" not in kept.read_bytes()
        assert FRIEND.encode() not in kept.read_bytes()
