"""People who play by mail, form and API, and keep their own record of what was acknowledged."""

import json
import random
import re
import smtplib
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.client import HTTPConnection, HTTPException
from threading import Barrier, BrokenBarrierError, Event, Lock, Thread
from urllib.parse import urlencode
from uuid import uuid4

from itsdangerous import URLSafeTimedSerializer
from sqlalchemy.exc import DBAPIError
from sqlmodel import col, func, select

from gm.games.dice import Dice
from gm.mail.identity import tokens
from gm.service.accounts import api_keys, signing_in
from gm.service.core import plans
from gm.service.core.game_settings import GameSettings
from gm.service.core.loaded_game import LoadedGame
from gm.service.lobby import lobby
from gm.service.play.orders import cautions
from gm.service.queues import inbox
from gm.store.tables import Clock, Outbox, ReplyToken
from gm.web.app import create_app
from tests.support.club import letter

PEOPLE = ("France", "Germany")
SETTLERS = ("Red", "Blue", "White")
UNITS = {
    "England": ["A LVP", "F EDI", "F LON"],
    "France": ["A MAR", "A PAR", "F BRE"],
    "Germany": ["A BER", "A MUN", "F KIE"],
}
LASTING_FALLOUT = dict.fromkeys(("BUR", "RUH"), "F1999M")
PLAIN = re.compile(r"([AF] \S+) (?:- \S+|H)")
MOST_UNSENT = 30  # players wait for their mail, so the judge is busy and never swamped
PATIENCE = 120


@dataclass
class Submission:
    game: str
    seat: str
    prompt: str
    orders: list[str]
    ready: bool
    door: str
    sure: list[str] = field(default_factory=list)
    head: int | None = None  # of the journal, when a Catan script was written
    message_id: str = ""
    sent_at: datetime | None = None
    acknowledged_at: datetime | None = None
    shut_out: bool = False  # first tried in time, while the way in was closed


@dataclass
class Person:
    address: str
    api_key: str
    cookie: str
    csrf_token: str
    dawdles: bool  # leaves a unit unordered and is never ready, so the game goes by deadlines
    said: set = field(default_factory=set)  # no two submissions are alike
    answered: str = ""


def signed_in(site, player):
    """The cookie and the form token of their browser."""
    session = {"address": player.address, "proof": signing_in.proof(player), "csrf_token": "form"}
    cookie = site.session_interface.get_signing_serializer(site).dumps(session)
    return cookie, URLSafeTimedSerializer(site.secret_key, "wtf-csrf-token").dumps("form")


def post_of(person, submission):
    """The path, body and headers of its request."""
    phase = {"phase": submission.prompt, "replay": 0}
    if submission.door == "api":
        path, headers = "/api/v1/orders", {"Authorization": f"Bearer {person.api_key}"}
        body = json.dumps(phase | {"orders": submission.orders, "ready": submission.ready or None})
    else:
        path = f"/games/{submission.game}/{submission.seat.lower()}"
        form = "application/x-www-form-urlencoded"
        headers = {"Cookie": f"fogpost={person.cookie}", "Content-Type": form}
        fields = {
            "orders": "\n".join(submission.orders),
            "csrf_token": f"{person.csrf_token}:{uuid4().hex}",
        }
        fields |= {"do": "ready" if submission.ready else "send", "sure": submission.sure}
        body = urlencode(phase | fields, doseq=True)
    return path, body.encode(), headers


def _moves(game, seat):
    """For each unit, its moves and its hold."""
    options = {}
    for order in map(str, game.rules.legal(game.view(seat))):
        if plain := PLAIN.fullmatch(order):
            options.setdefault(plain[1], []).append(order)
    return list(options.values())


class Players:
    def __init__(self, cluster, relay, seed, pause=0.15):
        self.cluster, self.relay, self.context = cluster, relay, cluster.context
        self.random, self._pause = random.Random(seed), pause
        self.people, self.submissions, self.failures = {}, [], []
        self.cut = Counter()  # by process: requests and mails that it took up and never answered
        self.in_flight = Counter()
        self.twice, self.came_twice = Event(), Event()
        self._count, self._stop, self._threads = Lock(), Event(), []

    def sit_down(self, games, deadline):
        self._site = create_app(self.context)
        for number in range(games):
            with self.context.writing() as tx:
                loaded = lobby.create(tx, self._plan(number, deadline))
                lobby.start(loaded)
                for seat in loaded.players():
                    player = loaded.player(seat)
                    self.people[loaded.row.name, seat.name] = Person(
                        player.address,
                        api_keys.create(tx, seat, "faults"),
                        *signed_in(self._site, player),
                        dawdles=number % 4 == 0 and seat.name == PEOPLE[0],
                    )
        self.games = sorted({game for game, _ in self.people})

    def _plan(self, number, deadline):
        """Of eight, one is Catan, five are fogged, and two go by their deadlines."""
        table = {"name": f"game{number}", "gm": f"gm{number}@players.example"}
        if number % 8 == 2:
            seats = {seat: f"{seat.lower()}{number}@players.example" for seat in SETTLERS}
            ruleset = "catan" if number % 16 == 2 else "thermonuclear-catan"
            return plans.Plan(**table, ruleset=ruleset, players=seats, phase_seconds=3600)
        seats = {seat: f"{seat.lower()}{number}@players.example" for seat in PEOPLE}
        seats |= {"England": "bot"} if number % 5 == 1 else {}
        units = {seat: UNITS[seat] for seat in seats}
        centers = {seat: [unit[2:] for unit in own] for seat, own in units.items()}
        position = {"phase": "S1901M", "units": units, "centers": centers}
        return plans.Plan(
            **table,
            ruleset="diplomacy" if number % 4 == 3 else "nuclear-diplomacy",
            players=seats,
            position=position if number % 4 == 3 else position | {"fallout": LASTING_FALLOUT},
            phase_seconds=deadline + number if number % 4 == 0 else 3600,
            terms=GameSettings(misses=10_000, delay=0),
        )

    def __enter__(self):
        shares = [self.games[n::3] for n in range(3)]
        self._threads = [Thread(target=self._play, args=(s,), daemon=True) for s in shares if s]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self._stop.set()
        for thread in self._threads:
            thread.join(PATIENCE)

    def _play(self, games):
        with ThreadPoolExecutor(len(PEOPLE)) as table:
            while not self._stop.wait(self._pause * self.random.uniform(0.5, 1.5)):
                try:
                    with suppress(DBAPIError):  # the database is down just now
                        # Both at once, so that they meet at the game's lock.
                        list(table.map(self.send_all, self._think(self.random.choice(games))))
                except Exception as error:
                    self.failures.append(f"a player tripped over {error!r}")

    def _think(self, game):
        """For each player who has had the open phase's mail: one or two submissions."""
        with self.context.reading() as tx:
            unsent = select(func.count()).where(col(Outbox.due_at) <= tx.now)
            if tx.db.exec(unsent).one() > MOST_UNSENT:
                return []
            loaded, turns = LoadedGame.named(tx, game), []
            if loaded.row.status != "playing":
                return []
            clock = loaded.clock_for(None)
            if loaded.rules.acts_at_once:
                return self._script(loaded, clock)
            for seat in [seat.name for seat in loaded.in_play() if seat.name in PEOPLE]:
                person = self.people[game, seat]
                if (mail := self._mail_of(tx, person, clock)) and person.answered != clock.prompt:
                    turns.append((person, mail, self._write(loaded, clock, seat, person)))
            return turns

    def _mail_of(self, tx, person, clock):
        mail = self.relay.latest.get(person.address)
        code = mail and tokens.in_addresses(tx.settings, [mail.reply_to])
        token = code and tx.db.get(ReplyToken, code)
        return mail if token and token.clock_id == clock.id else None

    def _script(self, game, clock):
        """What a bot would send, by mail, once the last script has been carried out."""
        row, prompt = game.row, game.prompts()[clock.prompt]
        seat = next((name for name in prompt.asked if name not in prompt.done), None)
        if seat is None or inbox.is_behind(game.tx, row.id):
            return []
        person = self.people[row.name, seat]
        mail = self._mail_of(game.tx, person, clock)
        if mail is None or mail.message_id in person.said:
            return []
        person.said.add(mail.message_id)
        lines = list(game.rules.bot(game.view(seat), Dice("0" * 64))) or ["end"]
        script = Submission(row.name, seat, clock.prompt, lines, False, "mail", head=row.head)
        return [(person, mail, [script])]

    def _write(self, game, clock, seat, person):
        rules, view, moves = game.rules, game.view(seat), clock.kind == "moves"
        ordered = _moves(game, seat)[person.dawdles :] if moves else []
        drafts = [[self.random.choice(own) for own in ordered] for _ in range(2)]
        if not moves:
            lines = [line for line in rules.bot(view, Dice("0" * 64)) if "uke" not in line]
            drafts = [[str(order) for order in rules.check(view, lines[:1]).accepted]]
        written = []
        for orders in drafts[: self.random.randint(1, 2)]:
            orders = [] if tuple(orders) in person.said else orders
            person.said.add(tuple(orders))
            door = self.random.choice(("mail", "mail", "form", "api"))
            sure = cautions(game, game.seats[seat], orders)
            written.append(Submission(game.row.name, seat, clock.prompt, orders, False, door, sure))
        written[-1].ready = not person.dawdles
        return [one for one in written if one.orders or one.ready]

    def last_minute_order(self, within):
        """A change of mind by somebody whose deadline is that near, and the deadline."""
        with self.context.reading() as tx:
            soon = col(Clock.deadline).between(tx.now + within / 2, tx.now + within)
            running = select(Clock).where(soon, col(Clock.closed_at).is_(None))
            for clock in tx.db.exec(running.where(Clock.kind == "moves")).all():
                game, seat = LoadedGame(tx, clock.game_id), PEOPLE[0]
                person = self.people[game.row.name, seat]
                mail = self._mail_of(tx, person, clock)
                # The first unit stays unordered, so that the phase still waits for its deadline.
                moves = [order for own in _moves(game, seat)[1:] for order in own]
                new = [order for order in moves if (order,) not in person.said]
                if mail and new and person.answered == clock.prompt:
                    person.said.add((new[0],))
                    order = Submission(game.row.name, seat, clock.prompt, new[:1], False, "mail")
                    return (person, mail, [order]), clock.deadline
        return None

    def send_all(self, turn):
        person, mail, written = turn
        for submission in written:
            submission.sent_at = datetime.now(UTC)
            self.submissions.append(submission)
            if submission.door == "mail":
                self._by_mail(person, mail, submission)
            elif not self._by_web(person, submission):
                return  # they try again later, with other orders
            submission.acknowledged_at = submission.acknowledged_at or datetime.now(UTC)
        person.answered = written[-1].prompt if written else person.answered

    def _note(self, counter, name, change):
        with self._count:
            counter[name] += change

    def _talk(self, name, connect, exchange):
        """The answer, or None if the process was down or died before it gave one."""
        try:
            connection = connect()
        except OSError:
            return None
        self._note(self.in_flight, name, 1)
        try:
            with closing(connection):
                return exchange(connection)
        except (OSError, HTTPException):
            self._note(self.cut, name, 1)
            return None
        finally:
            self._note(self.in_flight, name, -1)

    def _by_mail(self, person, mail, submission):
        """As a mail server would, it tries until it hears 250."""
        words = "\n".join([*submission.orders, *["ready"] * submission.ready])
        reply = letter(person.address, mail.reply_to, words, f"Re: {mail.subject}")
        submission.message_id = reply["Message-ID"]
        raw, end = reply.as_bytes().replace(b"\n", b"\r\n"), time.monotonic() + 5 * PATIENCE

        def deliver(together=None):
            def exchange(smtp):
                with suppress(BrokenBarrierError):
                    together and together.wait(5)
                with suppress(smtplib.SMTPDataError):  # 451, while the database is down
                    smtp.sendmail(person.address, [mail.reply_to], raw)
                    submission.acknowledged_at = submission.acknowledged_at or datetime.now(UTC)
                    return True

            where = ("127.0.0.1", self.cluster.smtp_port, "players.example", PATIENCE)
            name = "mail-in" if self.cluster.served else "serve"
            return self._talk(name, lambda: smtplib.SMTP(*where), exchange)

        if self.twice.is_set():
            self.twice.clear()
            with ThreadPoolExecutor(2) as servers:
                together = Barrier(2)
                if all(list(servers.map(deliver, [together] * 2))) and not together.broken:
                    self.came_twice.set()
        while not submission.acknowledged_at and not deliver():
            assert time.monotonic() < end, "the judge takes no mail"
            time.sleep(0.3)

    def _by_web(self, person, submission):
        name, port = self.random.choice(list(self.cluster.sites.items()))

        def connect():
            http = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
            http.connect()
            return http

        def exchange(http):
            http.request("POST", *post_of(person, submission))
            answer = http.getresponse()
            return answer.status, answer.read()

        status, _ = self._talk(name, connect, exchange) or (None, b"")
        if status not in (None, 200, 303, 409, 503):
            self.failures.append(f"{submission} was answered with {status}")
        return status == (200 if submission.door == "api" else 303)
