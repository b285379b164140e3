"""Moments in each Catan ruleset, and what the judge makes of a mail that is written in one."""

from types import SimpleNamespace
from typing import NamedTuple

from gm.mail.handlers import scripts
from gm.mail.parser.parse_mail import parse_for
from gm.mail.reading import read
from gm.service.play.receipts import Answer
from tests.games.catan.match import Match
from tests.support.club import JUDGE, letter
from tests.support.island import HANDS, POSITION

PLENTY = "4 lumber 6 brick 4 wool 3 grain 4 ore"


def _match(ruleset="catan", red=PLENTY, **changes):
    return Match(ruleset, **POSITION | {"hands": HANDS | {"Red": red}} | changes)


def _after(match, script):
    match.do("Red", script)
    return match


def _countered():
    match = _after(_match(), "offer brick for wool to Blue")
    match.do("Blue", "counter wool for 2 brick")
    return match


def _war():
    hands = {"Red": "4 lumber 4 brick 4 wool 3 grain 6 uranium", "Blue": "wool", "White": "wool"}
    return _match("thermonuclear-catan", hands=hands, missiles={"Red": 1, "Blue": 1})


def _gods(**changes):
    return _match("gods-of-catan", temples={"E": ["Red"]}, **changes)


def _escape():
    homes, roads = {"Red": [10], "Blue": [14], "White": [30]}, {"Red": ["10-11-12", "21-22"]}
    pieces = {"settlements": homes, "roads": roads, "cities": {"Red": [21]}}
    return _match("escape-from-catan", **pieces)


def _knights(**changes):
    homes = POSITION["settlements"] | {"Red": [10]}
    pieces = {"settlements": homes, "cities": {"Red": [44]}}
    return _match("cities-and-knights", f"{PLENTY} 3 paper 2 coin", **pieces | changes)


SEVEN = {"stage": "before the roll", "roll": 7}
# Each is who writes, and how to set the game up.
SCENES = {
    "turn": ("Red", lambda: _match(cards={"Red": ["knight", "plenty", "monopoly", "roads"]})),
    "seven": ("Red", lambda: _match(red="lumber brick wool grain ore", **SEVEN)),
    "discard": ("Red", lambda: _match(red="4 lumber 4 brick", **SEVEN)),
    "set-up": ("Red", lambda: Match(stage="set-up")),
    "offered": ("Blue", lambda: _after(_match(), "offer brick for wool to Blue")),
    "choice": ("Blue", lambda: _after(_match(), "offer brick or lumber for wool to Blue")),
    "countered": ("Red", _countered),
    "sea": ("Red", lambda: _match("seafarers", settlements={"Red": [10, 52], "Blue": [14]})),
    "knights": ("Red", _knights),
    "war": ("Red", _war),
    "attacked": ("Blue", lambda: _after(_war(), "launch C")),
    "zombies": ("Red", lambda: _match("zombie-catan")),
    "gods": ("Red", _gods),
    "gods with knights": ("Red", lambda: _gods(options={"knights": "on"})),
    "escape": ("Red", _escape),
}


class Outcome(NamedTuple):
    done: tuple[str, ...]
    questions: tuple[str, ...]
    turn_is_open: bool


def judged(text, scene="turn", name=""):
    seat, set_up = SCENES[scene]
    match = set_up()
    turn = match.state.table.turn
    message = read(letter(f"{name} <red@example.org>", JUDGE, text).as_bytes())
    game = SimpleNamespace(
        rules=match.rules, view=match.view, started=True, row=SimpleNamespace(status="playing")
    )
    parsed = parse_for([match.rules], message)
    parsed = scripts.checked(game, SimpleNamespace(name=seat), message, parsed, Answer())
    lines = parsed.order_lines()
    unread = any(p.about_orders or match.rules.is_order(p.line) for p in parsed.problems)
    receipt = match.send(seat, "\n".join([*lines, "stay"] if lines and unread else lines))
    questions = tuple(f"{no.line}: {no.why}" for no in (*parsed.problems, *receipt.refused))
    done = tuple(order for order in receipt.accepted if order != "stay")
    return Outcome(done, questions, match.state.table.turn == turn)
