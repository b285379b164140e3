"""The tables. JSON columns notice only assignment, so never change one in place."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Index,
    Integer,
    LargeBinary,
    String,
    UniqueConstraint,
    event,
    text,
)
from sqlmodel import Field, SQLModel

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


class Row(SQLModel):
    id: int = Field(default=None, primary_key=True)


class ManyRows(SQLModel):
    """The base of tables that a large judge fills past two billion ids. SQLite's are 64 bits."""

    id: int = Field(
        default=None, primary_key=True, sa_type=BigInteger().with_variant(Integer(), "sqlite")
    )


def _partial(name: str, where: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


# SQLite uses a partial index only for a query that has its condition letter for letter.
HAS_REASON = text("""entry LIKE '%"reason%'""")  # of a journal entry: it is an override


class Player(Row, table=True):
    __tablename__ = "player"
    address: str = Field(unique=True)  # where mail goes; lower case, as all addresses are
    name: str = ""
    timezone: str = "UTC"
    reminders: bool = True
    site_receipts: bool = True  # whether orders given on the site get a mailed receipt too
    key: str  # secret; signs this player's cookies and unsubscribe links
    unsubscribe_code: str = Field(default="", index=True)  # these two follow from the key
    calendar_code: str = Field(default="", index=True)
    failing: str = ""  # why mail to the address is not arriving
    failed_at: datetime | None = None  # when a mail to it last failed
    # The ids of the browsers that are signed in. "" stands for any cookie that has no id.
    sessions: list[str] = Field(default_factory=lambda: [""], sa_type=JSON)
    # Hashes of the lines that this player's mails have ended with, and their weights.
    endings: dict[str, int] = Field(default_factory=dict, sa_type=JSON)


class Alias(Row, table=True):
    """Another address that a player writes from."""

    __tablename__ = "alias"
    address: str = Field(unique=True)
    player_id: int = Field(foreign_key="player.id", index=True)


class Game(Row, table=True):
    __tablename__ = "game"
    __table_args__ = (Index("ix_game_status", "status", "id"),)
    name: str
    # The name in lower case. Lists are in its order, whatever PostgreSQL's locale.
    slug: str = Field(
        unique=True, sa_type=String().with_variant(String(collation="C"), "postgresql")
    )
    ruleset: str
    options: dict[str, Any] = Field(sa_type=JSON)
    position: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    status: str = "forming"  # then playing, paused, parked or finished
    trouble: str = ""  # why it is parked
    paused_by: str = ""
    paused_at: datetime | None = None
    agreed: dict[str, Any] | None = Field(default=None, sa_type=JSON)  # an ending by vote
    terms: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)  # GameSettings
    invite_code: str
    published: int = 0  # the journal position that spectators' last result covered
    phase_seconds: int
    grace_seconds: int = 0
    press: str = "white"  # or grey, both or none
    anonymous: bool = False
    seed: str
    reseed: str = ""  # takes the seed's place, once a finished game has been reopened
    salt: str = ""  # makes other dice of the same seed, after a rollback
    proposal: dict[str, Any] | None = Field(default=None, sa_type=JSON)  # of a GM who plays
    proposals: int = 0
    mail_key: str  # never published, unlike the seed; makes reply tokens and Message-IDs
    head: int = 0  # the last journal position
    created_at: datetime
    dormant_since: datetime | None = None  # of an import, until the host says that it has moved
    open_calendar: bool = False  # it needs no key, since its link was mailed before games had keys


class Seat(Row, table=True):
    """One seat of a game. The GM has one too, named "gm", for mail and press. A second is "gm2"."""

    __tablename__ = "seat"
    __table_args__ = (UniqueConstraint("game_id", "name"), Index("ix_seat_offered", "offered"))
    game_id: int = Field(foreign_key="game.id")
    name: str
    player_id: int | None = Field(default=None, foreign_key="player.id", index=True)
    bot: bool = False
    password: str = ""  # a hash
    token_round: int = 0  # reply tokens of earlier rounds are void
    ready_when_idle: bool = False
    misses: int = 0  # in a row
    offered: bool = False
    disorder: bool = False
    votes: dict[str, list[str]] = Field(default_factory=dict, sa_type=JSON)
    reported: int = 0  # the journal position that its last result covered
    mails: int = 0  # how many it has been sent
    untold: list[str] = Field(default_factory=list, sa_type=JSON)  # goes with its next news
    looked: bool = False  # a GM who has seen what players cannot
    # Submissions, as lists of lines: by later prompt, and those that wait for `confirm`.
    ahead: dict[str, list[list[str]]] = Field(default_factory=dict, sa_type=JSON)
    held: list[list[str]] = Field(default_factory=list, sa_type=JSON)
    # Press that waits for `send` or `file`.
    held_press: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    # The draw that it has openly proposed. It lapses with the votes.
    proposed_draw: list[str] = Field(default_factory=list, sa_type=JSON)
    # By conversation: how many messages have come since it was last opened or answered.
    unread_press: dict[str, int] = Field(default_factory=dict, sa_type=JSON)
    unseen_draw: bool = False  # a draw was proposed since it last voted or saw the Table page


class Entrant(Row, table=True):
    """A player who has joined a forming game, and has no seat yet."""

    __tablename__ = "entrant"
    __table_args__ = (UniqueConstraint("game_id", "player_id"),)
    game_id: int = Field(foreign_key="game.id")
    player_id: int = Field(foreign_key="player.id", index=True)
    preferences: list[list[str]] = Field(default_factory=list, sa_type=JSON)
    password: str = ""  # a hash


class SeatHolder(Row, table=True):
    """One person's time in one seat. One in "gm" marks a GM who has seen what is hidden."""

    __tablename__ = "tenure"
    game_id: int = Field(foreign_key="game.id", index=True)
    seat: str
    player_id: int | None = Field(default=None, foreign_key="player.id", index=True)
    began_at: datetime
    ended_at: datetime | None = None
    deadlines: int = 0
    missed: int = 0
    # Keyed hashes of the person's addresses, which outlast the account.
    mailboxes: list[str] = Field(default_factory=list, sa_type=JSON)


class Watcher(Row, table=True):
    __tablename__ = "watcher"
    __table_args__ = (UniqueConstraint("game_id", "player_id"),)
    game_id: int = Field(foreign_key="game.id")
    player_id: int = Field(foreign_key="player.id", index=True)
    code: str = Field(unique=True)  # unsubscribes
    as_gm: bool = (
        False  # the results are the true ones, while this person is a GM who does not play
    )


class Absence(Row, table=True):
    __tablename__ = "absence"
    game_id: int = Field(foreign_key="game.id", index=True)
    seat: str
    starts_at: datetime
    ends_at: datetime
    cancelled: bool = False
    refunded: int = 0  # days that were given back when it was cancelled
    zone: str = ""  # in which it was booked; "" in a row from before this and `gave` were kept
    # For each deadline that it put back: when, from what and to what, as Unix times.
    gave: list[list[float]] = Field(default_factory=list, sa_type=JSON)


class Clock(Row, table=True):
    """One opening of a prompt, with its deadline and who is ready."""

    __tablename__ = "clock"
    __table_args__ = (
        Index("ix_clock_open", "game_id", "undone", "closed_at"),
        Index("ix_clock_opened", "game_id", "undone", "opened_position", "id"),
        Index("ix_clock_closed", "game_id", "undone", "closed_position"),
        Index("ix_clock_hid", "game_id", "undone", "hid_nothing", "opened_position", "id"),
        Index("ix_clock_due", "game_id", "due_at"),
        Index("ix_clock_prompt", "game_id", "prompt", "undone"),
    )
    game_id: int = Field(foreign_key="game.id")
    prompt: str
    title: str
    kind: str
    replay: int = 0  # how often this prompt was opened before
    opened_at: datetime
    opened_position: int
    deadline: datetime
    grace_seconds: int | None = None  # where the GM has set this phase's own
    not_before: datetime | None = None  # it does not run early until then
    review_until: datetime | None = None  # its orders are in, and it waits for the GM
    stopped_at: datetime | None = None
    remind_at: datetime | None = None
    due_at: datetime | None = Field(default=None, index=True)  # when a worker must next look
    tended: bool = False  # bots have answered, and orders sent ahead are filed
    second_thoughts: bool = False  # somebody slipped, or asked to wait, during grace
    ready_at: datetime | None = None  # since when everyone has been ready
    heard: list[str] = Field(default_factory=list, sa_type=JSON)  # seats that have not missed it
    said: dict[str, str] = Field(default_factory=dict, sa_type=JSON)  # by seat
    closed_at: datetime | None = None
    closed_position: int | None = None  # none if a rollback cut it short
    # By seat: the orders sent ahead that it used up, for a rollback to give back.
    ahead: dict[str, list[list[str]]] = Field(default_factory=dict, sa_type=JSON)
    origin: int | None = None  # where the phase first opened, if a rollback has reopened it
    undone: bool = False
    share: float = 1  # of the length of its kind
    renewed_at: datetime | None = None  # when it was last put again
    renewed_position: int | None = None
    # By seat: how often something has been put to it that the game does not wait for.
    invitations: dict[str, int] = Field(default_factory=dict, sa_type=JSON)
    reprieves: int = 0  # how often its deadline has moved because a way in was briefly closed
    set_back: int = 0  # added to the calendar's SEQUENCE, which must rise when the deadline falls
    hid_nothing: bool = False  # known to have put nothing out of sight, so memory passes over it


@event.listens_for(Clock.deadline, "set")
def _note_earlier_deadline(clock: Clock, new: datetime, old: object, _: object) -> None:
    if isinstance(old, datetime) and new < old:
        clock.set_back += int((old - new).total_seconds()) + 2


class Journal(ManyRows, table=True):
    """Every input to the rules, in a hash chain. Rows are only ever added."""

    __tablename__ = "journal"
    __table_args__ = (
        UniqueConstraint("game_id", "position"),
        _partial("ix_journal_overrides", HAS_REASON.text, "game_id", "position"),
    )
    game_id: int = Field(foreign_key="game.id")
    position: int
    at: datetime
    entry: str  # JSON, hashed as it stands
    hash: str
    reason: str = ""  # of an override: a salt and the GM's words. The entry holds only their hash.


class Snapshot(ManyRows, table=True):
    """The state after a journal entry, and that step's events."""

    __tablename__ = "snapshot"
    __table_args__ = (UniqueConstraint("game_id", "position"),)
    game_id: int = Field(foreign_key="game.id")
    position: int
    format: int
    state: str
    events: str
    undone: bool = False


class Press(Row, table=True):
    __tablename__ = "press"
    __table_args__ = (
        Index("ix_press_game", "game_id", "id"),
        Index("ix_press_sender", "game_id", "sender", "sent_at"),
    )
    game_id: int = Field(foreign_key="game.id")
    sender: str
    recipients: list[str] = Field(sa_type=JSON)
    broadcast: bool = False
    grey: bool = False
    blind: bool = False  # an answer to grey press: its sender does not know who gets it
    text: str
    prompt: str
    sent_at: datetime
    handle: str = Field(unique=True)  # names it to players, who never see a row id


class ReplyToken(SQLModel, table=True):
    __tablename__ = "reply_token"
    code: str = Field(primary_key=True)
    seat_id: int = Field(foreign_key="seat.id")
    round: int
    clock_id: int | None = Field(default=None, foreign_key="clock.id")  # none while forming
    press_id: int | None = Field(default=None, foreign_key="press.id")
    invitation: int = 0  # the seat's count of them on that clock
    digest: bool = False  # its mail held several conversations, so a bare reply answers none
    to_group: bool = False  # a reply goes to all who had the press, and not only to its writer


class Confirmation(Row, table=True):
    """A change or a sign-in that waits for its one-time code."""

    __tablename__ = "confirmation"
    code_hash: str = Field(default=None, unique=True)  # this and the times are set on issue
    purpose: str
    address: str = Field(index=True)  # where the code went
    player_id: int | None = Field(default=None, foreign_key="player.id", index=True)
    seat_id: int | None = Field(default=None, foreign_key="seat.id", index=True)
    value: str = ""
    created_at: datetime = Field(default=None)
    expires_at: datetime = Field(default=None)
    used_at: datetime | None = None


class ApiKey(Row, table=True):
    __tablename__ = "api_key"
    seat_id: int = Field(foreign_key="seat.id", index=True)
    key_hash: str = Field(unique=True)
    label: str = ""
    console: bool = False  # a GM's, which may see the truth and make overrides
    created_at: datetime


class ApiAnswer(Row, table=True):
    """The answer to an API request that had an Idempotency-Key, kept for its retries."""

    __tablename__ = "api_answer"
    __table_args__ = (UniqueConstraint("seat_id", "key"),)
    seat_id: int = Field(foreign_key="seat.id")
    key: str
    request_hash: str  # of the seat's holder, the route and the body
    answer: str  # JSON
    created_at: datetime = Field(index=True)


class FormAnswer(SQLModel, table=True):
    """What a form of the site did, kept so that sending it again does nothing more."""

    __tablename__ = "form_answer"
    key: str = Field(primary_key=True)  # a hash of the form's id
    request_hash: str  # of the route and the fields
    # Encrypted, with a key that is made from the form's id.
    answer: bytes = Field(sa_type=LargeBinary)
    created_at: datetime = Field(index=True)


class Inbox(ManyRows, table=True):
    __tablename__ = "inbox"
    __table_args__ = (
        _partial("ix_inbox_unread", "read_at IS NULL", "id", "for_game"),
        Index("ix_inbox_outcome", "outcome", "received_at"),
        Index("ix_inbox_account_time", "account", "received_at", "outcome"),
        Index("ix_inbox_seat", "seat_id", "id"),
        Index("ix_inbox_seat_time", "seat_id", "received_at"),
    )
    digest: str = Field(unique=True)  # of recipient, Message-ID and body
    envelope_from: str | None  # "" is the null sender; None, not known
    recipient: str
    raw: bytes = Field(sa_type=LargeBinary)
    received_at: datetime
    read_at: datetime | None = Field(default=None, index=True)
    # Whose hourly limit it counts toward. While unread, the code that lets it act on any game.
    account: str = ""
    outcome: str = ""
    seat_id: int | None = Field(default=None, foreign_key="seat.id")  # it claimed
    reading: str = ""  # JSON: how it was read, for the GM
    for_game: int | None = None  # the game that it may act on: 0 if none, and None if any
    # What it said and what it asked for, without reference numbers, to tell when a sender repeats.
    text_digest: str = ""
    command_digest: str = ""
    changed: bool = False  # it filed new orders, sent press, or changed something else
    answers: int = 0  # how many mails it caused, if it acted for no seat
    said_before: str | None = None  # where it made its seat unsure: the readiness before, or ""


class PrunedMail(SQLModel, table=True):
    """What is left of a stranger's old mail, so that a second delivery is still known as one."""

    __tablename__ = "pruned_mail"
    digest: str = Field(primary_key=True)


class Outbox(ManyRows, table=True):
    __tablename__ = "outbox"
    __table_args__ = (
        _partial("ix_outbox_unsent", "due_at IS NOT NULL", "rank", "turn", "id"),
        _partial("ix_outbox_unsent_to", "due_at IS NOT NULL", "address", "rank", "id"),
        _partial("ix_outbox_unsent_seat", "due_at IS NOT NULL", "seat_id", "id", "failure"),
        Index("ix_outbox_game_time", "game_id", "created_at"),
        Index("ix_outbox_seat", "seat_id", "id"),
    )
    game_id: int | None = Field(default=None, foreign_key="game.id")
    position: int | None = None  # the end of the journal as it was written
    seat_id: int | None = Field(default=None, foreign_key="seat.id")
    address: str
    message_id: str = Field(unique=True)
    post: str  # an OutgoingMail as JSON: all that the mail says, frozen
    created_at: datetime = Field(default=None)  # set as it is queued
    due_at: datetime | None = Field(default=None, index=True)  # None once sent or given up
    attempts: int = 0
    sender: str | None = None  # who holds its lease
    sent_at: datetime | None = Field(default=None, index=True)
    failure: str = ""
    withdrawn: bool = False  # by a rollback, before it was sent
    rank: int = 4  # how much depends on it, 0 the most
    turn: int = 0  # its place within its rank, so that readers take turns


class Pulse(SQLModel, table=True):
    """A named piece of the judge's own state, such as when a routine last ran."""

    __tablename__ = "pulse"
    name: str = Field(primary_key=True)
    at: datetime
    value: str = ""
