"""The part of a report that Cities & Knights adds."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from gm.games.api import Line, Section
from gm.games.catan.display.report import MOST_EXAMPLES, Reporter
from gm.games.catan.engine.base_classes import Verb
from gm.games.catan.engine.rules import Rules
from gm.games.catan.knights import facts, state
from gm.games.catan.knights.actions import barbarians, cities, knights
from gm.games.catan.knights.decks import CARDS, MOST_HELD
from gm.games.catan.model.cards import covers, lacking
from gm.games.catan.model.facts import Fact
from gm.games.catan.model.state import NOBODY, ROLLED, SETUP, Choice, Hand, Table, View
from gm.games.catan.model.words import listed, plural

WARNING_STEPS = 4  # from an attack; a round of four players brings two ships on average
MOST_ANSWERS = 8
ABILITY_WORDS = {
    state.SCIENCE: "a roll that pays you nothing gives 1 resource",
    state.TRADE: "the bank takes commodities at 2:1",
    state.POLITICS: "knights can reach strength 3",
}


def pillage_warning(rules: Rules, view: View) -> str:
    """Say which city the viewer stands to lose, if the barbarians are near and would win."""
    table = view.table
    is_near = state.steps_left(table) <= max(WARNING_STEPS, len(table.seats))
    if not is_near or view.seat not in barbarians.weakest(table):
        return ""
    corner = rules.questions["pillage"].default(view, Choice("pillage")).split()[-1]
    near = f"The barbarians are {plural(state.steps_left(table), 'step')} away"
    return f"{near}, and as things stand they would pillage your city on {corner}"


def drop_warning(rules: Rules, view: View) -> str:
    """Say which card goes if the viewer's turn ends now with too many."""
    if view.seat != view.table.on_turn or len(view.hand.face_down) <= MOST_HELD:
        return ""
    card = CARDS[rules.questions["drop"].default(view, Choice("drop")).split()[-1]]
    return f"You may keep {MOST_HELD} progress cards, so the {card.title} goes when your turn ends"


def knight_words(knight: state.Knight) -> str:
    return f"{knight.corner} (strength {knight.strength}, {'' if knight.active else 'in'}active)"


class KnightsReporter(Reporter):
    cards_title = "Progress cards"

    def headlines(self) -> Iterator[Line]:
        yield from super().headlines()
        if self.table.ending or not self.playing:
            return
        for fact in self.facts:
            if isinstance(fact, facts.Defended | facts.ProgressDrawn) and fact.seat == self.seat:
                yield Line(fact.tell(self.names), tone="good")
        for warning in (pillage_warning, drop_warning):
            if text := warning(self.rules, self.view):
                yield Line(f"{text}.", tone="bad")

    def is_bad_news(self, fact: Fact) -> bool:
        match fact:
            case facts.ChosenByDefault():
                return self.seat != NOBODY
            case facts.Pillaged() | facts.ProgressDropped():
                return fact.seat == self.seat
            case facts.Challenged() | facts.ProgressTaken() | facts.Swapped():
                return fact.victim == self.seat
            case facts.MetropolisMoved() | facts.MerchantMoved():
                return fact.loser == self.seat and self.playing
        return super().is_bad_news(fact)

    def robber_follows(self) -> bool:
        return state.have_attacked(self.table) and super().robber_follows()

    def task(self) -> Iterator[str]:
        table = self.table
        yield from super().task()
        if self.seat != table.on_turn or table.stage != ROLLED:
            return
        if drop_warning(self.rules, self.view):
            yield 'Play a progress card, or choose the one to lose with "drop NAME".'
        if pillage_warning(self.rules, self.view):
            yield "Only active knights defend: recruit and activate one, or promote one."

    def warnings(self) -> Iterator[str]:
        table, filed = self.table, self.view.orders.filed
        yield from super().warnings()
        if self.seat != table.on_turn or table.stage != ROLLED:
            return
        has_choice = len(state.plain_cities(table, self.seat)) > 1 and "always pillage" not in filed
        if has_choice and pillage_warning(self.rules, self.view):
            yield 'To choose the city, give a standing order, as in "always pillage ask".'
        if "alchemist" in self.view.hand.face_down and "always alchemist" not in filed:
            yield (
                "Your dice are rolled for you. To use your Alchemist, set the red and the yellow"
                ' die with a standing order, as in "always alchemist 1 5".'
            )

    def invitation(self) -> Iterator[str]:
        yield from super().invitation()
        if len(self.table.pieces.homes(self.seat)) < 2:
            yield "Your second placement is a city."

    # The viewer's own

    def hand_words(self, hand: Hand) -> str:
        cards = Counter(CARDS[card].title for card in hand.face_down)
        return ", ".join(f"{n} {title}" if n > 1 else title for title, n in cards.items())

    def score(self) -> Iterator[Line]:
        table, seat = self.table, self.seat
        yield from super().score()
        if table.stage == SETUP:
            return
        for track in state.TRACKS:
            if level := state.level(table, seat, track):
                draws = f"you draw on its gate with a red {level + 1} or less"
                ability = f"; {ABILITY_WORDS[track]}" if level >= state.ABILITY_LEVEL else ""
                yield Line(f"{track.capitalize()}: level {level}", draws + ability)
        if own := state.knights_of(table, seat):
            yield Line(f"Knights: {', '.join(map(knight_words, own))}")
        yield Line(f"Safe on a 7: {self.rules.hand_limit(table, seat)} cards")

    def advice(self) -> Iterator[Section]:
        choice = self.table.choice
        if choice and self.seat in choice.asked and self.seat in choice.pending:
            lines = self.rules.questions[choice.kind].candidates(self.view, choice)
            if self.table.stage != SETUP and len(answers := list(lines)) <= MOST_ANSWERS:
                yield Section("Answers that you can copy", tuple(map(Line, answers)))
        yield from super().advice()

    def examples(self, verb: Verb, lines: list[str]) -> Iterator[Line]:
        """Note what a level costs, and show a card's use once, since it may have many."""
        if verb.name == "improve":
            for line in lines:
                price = verb.price(self.view, self.rules.read(self.table, line).args)
                yield Line(line, f"costs {self.names.cards(price)}")
        elif verb.name.startswith("play ") and len(lines) > MOST_EXAMPLES:
            yield Line(lines[0], f"or any {verb.usage}")
        else:
            yield from super().examples(verb, lines)

    def spots(self) -> dict[str, Callable[[Table, int], list[int]]]:
        return super().spots() | {
            state.WALL: partial(cities.wall_spots, self.rules),
            state.KNIGHT: partial(knights.recruit_spots, self.rules),
        }

    def out_of_reach(self) -> Iterator[Line]:
        table, seat, cards = self.table, self.seat, self.view.hand.cards
        yield from super().out_of_reach()
        wanted = {
            f"{track.capitalize()} level {state.level(table, seat, track) + 1}": f"improve {track}"
            for track in state.TRACKS
            if not cities.level_fault(table, seat, track)
        }
        for corner in knights.inactive_corners(table, seat)[:1]:
            wanted["Activating a knight"] = f"activate {corner}"
        for label, line in wanted.items():
            order = self.rules.read(table, line)
            if not covers(cards, price := order.verb.price(self.view, order.args)):
                yield Line(f"{label}: you lack {self.names.cards(lacking(cards, price))}")

    # What everyone sees

    def board(self) -> Iterator[Section]:
        cards = (CARDS[card] for card in dict.fromkeys(self.view.hand.face_down))
        effects = (Line(f"{card.title}: {card.effect}") for card in cards)
        yield Section("Your progress cards", tuple(effects))
        yield from super().board()

    def details(self, seat: int) -> Iterator[str]:
        table = self.table
        for detail in super().details(seat):
            if detail == f"{table.face_down[seat]} face down":
                counts = ((state.PROGRESS[track].of(table)[seat], track) for track in state.TRACKS)
                detail = f"{listed(f'{n} {track}' for n, track in counts if n)} face down"
            yield detail
        if own := state.knights_of(table, seat):
            yield f"defence {state.defence(table, seat)} of {sum(k.strength for k in own)}"
        for track in state.TRACKS:
            if level := state.level(table, seat, track):
                yield f"{track} level {level}"

    def titles(self, seat: int) -> Iterator[str]:
        yield from super().titles(seat)
        for track in state.TRACKS:
            holder, corner = state.metropolis(self.table, track)
            if holder == seat:
                yield f"{track} metropolis on {corner}"
        if count := state.DEFENDER.of(self.table)[seat]:
            yield plural(count, "Defender point")
        if state.merchant(self.table)[0] == seat:
            yield "the merchant"

    def barbarians(self) -> Line:
        table = self.table
        step = f"step {state.BARBARIANS.of(table)[state.STEP]} of {state.LAST_STEP}"
        defence = sum(state.defence(table, seat) for seat in table.order_from(0))
        odds = f"strength {state.barbarian_strength(table)} against a defence of {defence}"
        held = "" if state.have_attacked(table) else "the robber stays until their first attack"
        return Line(f"Barbarians: {step}, {odds}", held)

    def stocks(self) -> Iterator[Line]:
        yield from super().stocks()
        if self.table.stage != SETUP:
            yield self.barbarians()

    def pieces(self) -> Iterator[Line]:
        yield from super().pieces()
        for seat, name in enumerate(self.table.seats):
            if own := state.knights_of(self.table, seat):
                yield Line(f"{name}'s knights: {', '.join(map(knight_words, own))}")
            for corner in state.pillaged_cities(self.table, seat):
                yield Line(f"{name} must make {corner} a city again before any other")
