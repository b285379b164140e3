"""Waits in games by mail where half the turns try a trade.

python -m tests.bench.trading_turns [GAMES [HABIT...]]

Each person writes what a bot would make of their last mail. In every other turn, drawn by lot,
they first offer a card to all. They follow a tip only where that mail gives it. The habits are:

plain       Follow no tip: send the offer alone, and read what comes of a steal before going on.
follow-ups  Put the rest of the turn below the offer, after "if accepted" and "otherwise".
own-turn    Also put it below a steal, and send "always pass on".
tips        Also copy the "always trade" line from the first offer that comes.
mixed       Two people have the habit "tips", and two "follow-ups".
left-open   As "plain", but end the turn below the offer, and take others' in one's own turn.
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import stdev
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec
from msgspec.structs import replace

from gm.games import registry
from gm.games.api import PUBLIC
from gm.games.catan.display import tips
from gm.games.catan.model.cards import minus, only, plus
from gm.games.catan.model.state import ROLLED, SETUP
from gm.games.dice import Dice
from gm.mail.outbound.compose import text_of
from gm.render import maps
from gm.service.queues.mail_queue import OutgoingMail
from tests.mail.handlers.test_turns_by_post import awaited
from tests.support.club import Club
from tests.support.island import begin, look, verified

RULES = registry.load("catan")
SEATS = RULES.seats[:4]
ROBBER, KNIGHT = (tips.AFTER_STEAL.format(verb) for verb in ("robber", "play knight"))
OWN_TURN = (tips.FOLLOW_UPS, ROBBER, KNIGHT, tips.PASSING)
EVERY_TIP = (*OWN_TURN, tips.STANDING_ANSWER)
HABITS = {  # the tips that each seat follows
    "plain": [()] * 4,
    "follow-ups": [(tips.FOLLOW_UPS,)] * 4,
    "own-turn": [OWN_TURN] * 4,
    "tips": [EVERY_TIP] * 4,
    "mixed": [EVERY_TIP, (tips.FOLLOW_UPS,)] * 2,
    "left-open": [(tips.LEAVE_OPEN,)] * 4,
}
WAITS = ("first mails", "later mails", "rounds of answers")


class Reader:
    """A person with their last mail."""

    def __init__(self, club, seat, habit):
        row = club.rows(seat)[-1]
        post = msgspec.json.decode(row.post, type=OutgoingMail)
        self.view = msgspec.json.decode(post.view, type=RULES.view_type)
        self.text = " ".join(text_of(club.context.settings, row).split())
        self.tips = {tip for tip in HABITS[habit][SEATS.index(seat)] if tip in self.text}
        self.takes_open_offers = habit == "left-open"

    def script(self, view):
        lines = RULES.bot(view, Dice("bot")) or ["end"]
        left_out = ("try offer",) if self.takes_open_offers else ("try offer", "try trade")
        return [line for line in lines if not line.startswith(left_out)]

    def standing_orders(self):
        lines = ["always pass on"] if tips.PASSING in self.tips else []
        if tips.STANDING_ANSWER in self.tips:
            lines.append(re.search(r"(always trade [a-z ]+) \(answers", self.text)[1])
        return lines

    def past_a_steal(self):
        """Return a line that steals, if one is next, and the view from which to go on unseen.

        The rest of the turn does without the stolen card, and plays no development card.
        """
        view, lines = self.view, self.script(self.view)
        tip = {"robber": ROBBER, "play knight": KNIGHT}.get(lines[0].rsplit(" ", 1)[0])
        if len(lines) > 1 or tip not in self.tips:
            return [], view
        return lines, replace(view, table=replace(view.table, choice=None, card_played=True))

    def with_offer(self, view):
        """Return lines that offer the commonest card for the rarest; [] if there can be none."""
        table, cards = view.table, view.hand.cards
        if table.choice or table.stage != ROLLED or max(cards) == min(cards):
            return []
        give, take = only(cards.index(max(cards))), only(cards.index(min(cards)))
        spell = RULES.rules(table).names(table).spell
        offer, rest = f"offer {spell(give)} for {spell(take)}", self.script(view)
        if tips.LEAVE_OPEN in self.tips:
            return [*rest[:-1], offer, "end"] if rest[-1] == "end" else []
        if tips.FOLLOW_UPS not in self.tips:
            return [offer]
        hand = replace(view.hand, cards=plus(minus(cards, give), take))
        accepted = self.script(replace(view, hand=hand))
        return [offer, f"if accepted, {' and '.join(accepted)}", f"otherwise, {' and '.join(rest)}"]


def answer_offer(club, maker, habit):
    """Let each who is still asked answer. Return whether anyone was."""
    asked = False
    for seat in SEATS:
        if seat != maker and seat in look(club, lambda game: game.invited()):
            reader = Reader(club, seat, habit)
            lines = [*RULES.bot(reader.view, Dice("bot")), *reader.standing_orders()]
            club.say(seat, "\n".join(lines))
            asked = True
    return asked


def play(club, number, habit):
    chance, count = random.Random(number), Counter()
    plan = {"settings": {"misses": "99"}, "seed": f"game {number}"}
    begin(club, "catan", SEATS, SEATS, position=None, plan=plan)
    drawn, written, deals = set(), set(), set()
    while waiting := look(club, awaited):
        prompt, (seat, *_) = waiting
        reader = Reader(club, seat, habit)
        steal, view = reader.past_a_steal()
        deals.update(view.table.deals)
        offer = [] if prompt in drawn else reader.with_offer(view)
        if offer:
            drawn.add(prompt)
        # The odds lean toward a half of all turns, since some hands have nothing to offer.
        tries = bool(offer) and chance.random() < (view.table.turn / 2 - count["offers"] + 1) / 3
        if not tries and look(
            club, lambda game: game.prompts()[game.clock_for(None).prompt].lapses
        ):
            count["passes"] += 1
            while look(club, awaited) == waiting:
                club.wait(hours=1)
            continue
        lines = [*reader.standing_orders(), *steal, *(offer if tries else reader.script(view))]
        club.say(seat, "\n".join(lines))
        if view.table.stage != SETUP:
            count["later mails" if prompt in written else "first mails"] += 1
            written.add(prompt)
        if tries:
            count["offers"] += 1
        if tries and tips.LEAVE_OPEN not in reader.tips:
            count["rounds of answers"] += answer_offer(club, seat, habit)
        club.wait(minutes=10)
    assert verified(club)
    count["turns"] = look(club, lambda game: RULES.turns_played(game.view(PUBLIC)))
    count["deals"] = len(deals)
    return count


def waits(count):
    return sum(count[kind] for kind in WAITS) / count["turns"]


def row(habit, counts):
    total, each = sum(counts, Counter()), [waits(count) for count in counts]
    turns = total["turns"]
    error = stdev(each) / len(each) ** 0.5 if each[1:] else 0
    cells = (
        habit,
        turns,
        *(f"{total[kind] / turns:.0%}" for kind in ("offers", "deals")),
        *(f"{total[kind] / turns:.2f}" for kind in WAITS),
        f"{waits(total):.2f} ± {error:.2f}",
        f"{max(each):.2f}",
        f"{total['passes'] / turns:.2f}",
    )
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    columns = ("habit", "turns", "offers", "deals", *WAITS, "waits", "worst game", "passes")
    print(f"| {' | '.join(columns)} |")
    for habit in sys.argv[2:] or HABITS:
        counts = []
        for number in range(int(sys.argv[1]) if sys.argv[1:] else 5):
            with TemporaryDirectory() as folder, patch.object(maps, "png", lambda *_: b""):
                counts.append(play(Club(Path(folder)), number, habit))
        print(row(habit, counts), flush=True)
