"""Puts a view and its facts into words. Lines are short, since most are read on a phone."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice, takewhile

from msgspec.structs import replace

from gm.games.api import Ending, Line, Report, Section
from gm.games.catan.actions import robber, trading
from gm.games.catan.display.positions import harbour_words
from gm.games.catan.display.scene import markers
from gm.games.catan.display.tips import tips
from gm.games.catan.engine import haggles
from gm.games.catan.engine.base_classes import Verb
from gm.games.catan.engine.components import CARD
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model import facts, state
from gm.games.catan.model.board import CITY, ROAD, SETTLEMENT
from gm.games.catan.model.cards import covers, lacking, plus
from gm.games.catan.model.words import listed, plural
from gm.games.catan.play.prompts import on_file

MOST_EXAMPLES = 4
MOST_PLACES = 12
# The lines that say how a turn is run, which the task explains.
UNLISTED = ("end", "roll", "yes", "trade")
NOT_NEWS = (facts.NotDone, facts.Overdue, facts.OfferSent, facts.Declined)


class Reporter:
    """Writes one viewer's report. A variant subclasses it, and adds to the part that suits."""

    registries: tuple[str, ...] = ("essential", "endings")  # merged when expansions combine
    essential: tuple[str, ...] = ()
    cards_title = "Development cards"
    endings = {
        "points": "{winners} won on points.",
        "last player": "{winners} won, as the last player left.",
        "round limit": "The last round is over, and {winners} won with the most points.",
    }

    def __init__(self, rules: Rules, view: state.View, news: Sequence[facts.Fact]) -> None:
        self.rules, self.view = rules, view
        # One who leaves the game takes every piece along, and that needs no list.
        left = {(fact.seat, fact.cause) for fact in news if isinstance(fact, facts.Left)}
        self.facts = [
            f for f in news if not (isinstance(f, facts.Removed) and (f.seat, f.cause) in left)
        ]
        self.table, self.seat, self.names = view.table, view.seat, rules.names(view.table)
        self.playing = self.seat != state.NOBODY and self.seat not in self.table.out

    def report(self) -> Report:
        live = self.playing and not self.table.ending
        turn_is_over = self.table.stage == state.BETWEEN and not self.table.choice  # as in History
        board = (*(self.advice() if live and not turn_is_over else ()), *self.board())
        return Report(
            headlines=tuple(self.headlines()),
            task=(*self.task(), *self.warnings()) if live else (),
            own=tuple(self.own()) if self.playing else (),
            news=tuple(self.news()),
            board=tuple(section for section in board if section.lines),
            essential=self.essential,
        )

    # What matters most

    def goal(self) -> str:
        """Say in a sentence how the game is won."""
        return f"The first to have {self.rules.goal} points in their own turn wins."

    def warnings(self) -> Iterator[str]:
        """Yield what a player should know before acting. Mail and site both show it."""
        return iter(())

    def headlines(self) -> Iterator[Line]:
        is_new = self.playing and not self.table.pieces.homes(self.seat)
        if is_new and self.table.stage == state.SETUP and not self.table.ending:
            yield Line(self.goal())
        if ending := self.table.ending:
            won = self.playing and self.table.seats[self.seat] in ending.winners
            yield Line(self.ending(ending), tone="good" if won else "")
        for text in dict.fromkeys(
            fact.tell(self.names) for fact in self.facts if self.is_bad_news(fact)
        ):
            yield Line(text, tone="bad")
        got = self.rules.no_cards
        for fact in self.facts:
            if isinstance(fact, facts.Got) and fact.seat == self.seat:
                got = plus(got, fact.cards)
        if any(got) and not ending:
            yield Line(f"You collected {self.names.cards(got)}.", tone="good")

    def ending(self, ending: Ending) -> str:
        usual = f"The game is over ({ending.how})" + (": {winners}." if ending.winners else ".")
        return self.endings.get(ending.how, usual).replace("{winners}", listed(ending.winners))

    def is_bad_news(self, fact: facts.Fact) -> bool:
        match fact:
            case facts.Declined():
                live = (o for o in self.table.offers if self.seat in (o.seat, *o.awaited))
                return self.seat != state.NOBODY and not any(live) and self.is_last_word(fact)
            case facts.NotDone() | facts.Overdue():
                return self.seat != state.NOBODY
            case facts.Stole():
                return fact.victim == self.seat
            case facts.Handed():
                return fact.giver == self.seat and any(fact.cards)
            case facts.Discarded() | facts.Removed() | facts.Reduced():
                return fact.seat == self.seat and self.playing
        return False

    def is_last_word(self, declined: facts.Fact) -> bool:
        """Return whether the viewer has made no deal since an offer was declined."""
        later = takewhile(lambda fact: fact is not declined, reversed(self.facts))
        deals = (f for f in later if isinstance(f, facts.Traded) and f.partner != state.NOBODY)
        return not any(self.seat in (deal.seat, deal.partner) for deal in deals)

    def task(self) -> Iterator[str]:
        table, view, choice = self.table, self.view, self.table.choice
        if choice and self.seat in choice.pending:
            task = self.rules.questions[choice.kind].task(view, choice)
            yield f"{self.rolled()}Now {task}."
            if self.seat not in choice.asked:
                yield from self.after_discards(choice)
                yield "The rest of your turn may follow in the same reply, one order on a line."
        elif choice and (self.seat == table.on_turn or self.seat in choice.asked):
            yield f"The game waits for {listed(table.seats[seat] for seat in choice.pending)}."
            if self.seat == table.on_turn and not (view.script or table.overdue):
                for then in self.after_discards(choice):
                    yield f"You rolled 7, and they are discarding. {then} You may reply at once."
        elif self.seat == table.on_turn and table.stage == state.ROLLED:
            yield from self.offer_tasks()
            own = (offer for offer in table.offers if offer.seat == self.seat)
            if awaited := sorted({seat for offer in own for seat in offer.awaited}):
                whom = listed(table.seats[seat] for seat in awaited)
                yield f"Your offer waits for {whom}. You need not wait for it."
            rolled = f", and you rolled {table.roll}" if table.roll > 0 else ""
            yield f"It is your turn{rolled}. Reply with your orders, one on a line."
            if self.rules.standing(view, "always end") == ("manual",):
                yield 'Only "end" ends it.'
            else:
                yield 'A build ends the turn, unless you add "wait". Otherwise finish with "end".'
        elif self.seat == table.on_turn:
            yield 'It is your turn. Play a card first if you wish, or reply "roll".'
        else:
            yield from self.offer_tasks()
        if table.stage == state.SETUP:
            yield from self.invitation()

    def rolled(self) -> str:
        has_rolled = self.seat == self.table.on_turn and self.table.roll > 0
        return f"You rolled {self.table.roll}. " if has_rolled else ""

    def robber_follows(self) -> bool:
        """Return whether the roller of a 7 is sure to move the robber."""
        return bool(self.rules.robber) and self.table.robber != state.NOWHERE

    def after_discards(self, choice: state.Choice) -> Iterator[str]:
        if choice.kind == "discard" and self.robber_follows() and robber.robber_hexes(self.table):
            yield f"Then {self.rules.questions['robber'].task(self.view, state.Choice('robber'))}."

    def offer_tasks(self) -> Iterator[str]:
        offers = haggles.awaiting(self.table, self.seat)
        for offer in offers:
            give, take = (facts.side_words(side, self.names.cards) for side in offer.terms())
            maker, your = self.table.seats[offer.seat], "" if take.startswith("any") else "your "
            said = f"{maker} offers {give} for {your}{take}."
            if self.table.on_turn not in (self.seat, offer.seat):
                yield f'{said} You can take it when one of you is on turn, or reply "no".'
                continue
            is_plain = len(offers) == 1 and not offer.sides
            line = "yes" if is_plain else trading.taking_line(self.rules, self.view, offer)
            yield f'{said} Reply "{line}" or "no", or name your own terms after "counter".'

    def invitation(self) -> Iterator[str]:
        """Invite a list of placements, while the viewer has any to make (B31)."""
        if len(self.table.pieces.homes(self.seat)) < 2:
            usage = self.rules.verbs["prefer"].usage
            yield (
                f"You may send a list at any time, best first: {usage} When your place comes,"
                " the first legal entry is used, and nobody has to wait for you."
            )

    # The viewer's own

    def hand_words(self, hand: state.Hand) -> str:
        new = Counter(hand.new)
        return ", ".join(
            f"{count} {card} ({new[card]} new)" if new[card] else f"{count} {card}"
            for card, count in Counter(hand.face_down).items()
        )

    def own(self) -> Iterator[Line]:
        rules, table, hand = self.rules, self.table, self.view.hand
        yield Line(f"Hand: {self.names.cards(hand.cards)}")
        if hand.face_down:
            yield Line(f"{self.cards_title}: {self.hand_words(hand)}")
        yield from self.score()
        rates = rules.rates(table, self.seat)
        by_name = zip(rules.resources, rates, strict=True)
        better = ", ".join(f"{name} {rate}:1" for name, rate in by_name if rate < max(rates))
        yield Line(f"Bank rate: {max(rates)}:1" + (f"; {better}" if better else ""))
        for line in on_file(rules, table, self.seat, self.view.orders):
            yield Line(line, "standing")
        for line in self.view.script:
            yield Line(line, "waiting")

    def score(self) -> Iterator[Line]:
        points = self.rules.points(self.table, self.seat, self.view.hand)
        yield Line(f"Points: {points} of {self.rules.goal}")

    def advice(self) -> Iterator[Section]:
        table, choice = self.table, self.table.choice
        if choice and choice.kind == "place" and self.seat in choice.pending:
            yield Section("Some good places", tuple(self.places()))
        if self.seat == table.on_turn and table.stage != state.SETUP:
            owing = choice and choice.kind == "discard" and self.seat in choice.pending
            title = "Lines that you can copy" + (", if you keep the cards" if owing else "")
            yield Section(title, tuple(self.possible()))
            yield Section("Out of reach", tuple(self.out_of_reach()))
        yield Section("To save a wait", tuple(tips(self.rules, self.view, self.facts)))

    def places(self) -> Iterator[Line]:
        choice, board = self.table.choice, self.table.board
        assert choice
        lines = self.rules.questions[choice.kind].candidates(self.view, choice)
        by_corner = groupby(lines, key=lambda line: self.rules.read(self.table, line).args[0][0])
        for corner, alike in islice(by_corner, 6):
            hexes = [hex for hex in board.frame.hexes_at[corner] if board.tokens[hex]]
            yield Line(next(alike), ", ".join(map(self.yield_words, hexes)))

    def possible(self) -> Iterator[Line]:
        """Yield examples of the orders that will be legal once any open choice is settled."""
        view = replace(self.view, table=replace(self.table, choice=None))
        for verb in self.rules.verbs.values():
            if verb.is_action and verb.name not in UNLISTED:
                yield from self.examples(verb, list(self.rules.legal(view, [verb])))

    def examples(self, verb: Verb, lines: list[str]) -> Iterator[Line]:
        if verb.name == "bank":
            for _, alike in groupby(lines, key=lambda line: line.split(" for ")[0]):
                yield Line(list(alike)[-1], "or for any other")
        elif len(lines) <= MOST_EXAMPLES:
            yield from map(Line, lines)
        else:
            rests = [line.removeprefix(f"{verb.name} ") for line in lines[1:]]
            brief = len(rests) <= MOST_PLACES and not any(" " in rest for rest in rests)
            yield Line(lines[0], f"or {', '.join(rests)}" if brief else f"or any {verb.usage}")

    def spots(self) -> dict[str, Callable[[state.Table, int], list[int]]]:
        """Return, for each piece that is bought, what lists the places open to a seat."""
        rules = self.rules
        return {ROAD: rules.road_spots, SETTLEMENT: rules.settlement_spots, CITY: rules.city_spots}

    def out_of_reach(self) -> Iterator[Line]:
        rules, table, cards = self.rules, self.table, self.view.hand.cards
        spots = self.spots()
        for thing, cost in rules.costs.items():
            places = spots[thing](table, self.seat) if thing in spots else None
            where = "nowhere to put one" if places == [] else ""
            if places and thing not in self.names.edge_pieces:
                where = f"could go on {listed(places, 'or')}"
            if thing == CARD and not table.deck_size:
                yield Line("Card: the deck is empty")
            elif not covers(cards, cost):
                short = self.names.cards(lacking(cards, cost))
                yield Line(f"{thing.capitalize()}: you lack {short}", where)
            elif places == []:
                yield Line(f"{thing.capitalize()}: {where}")

    # News

    def news(self) -> Iterator[Section]:
        first = next((f for f in self.facts if isinstance(f, facts.TurnBegan)), None)
        turn = first.turn - 1 if first else self.table.turn
        title, lines = f"Turn {turn}" if turn else "Set-up", list[Line]()
        for fact in self.facts:
            if isinstance(fact, facts.TurnBegan):
                if lines:
                    yield Section(title, tuple(lines))
                title, lines = fact.tell(self.names), []
            elif not isinstance(fact, NOT_NEWS):
                lines.append(Line(fact.tell(self.names)))
        if lines:
            yield Section(title, tuple(lines))

    # What everyone sees

    def board(self) -> Iterator[Section]:
        yield Section("Open offers", tuple(self.offers()))
        yield Section("Players", tuple(map(self.player, self.table.order_from(0))))
        yield Section("The table", tuple(self.stocks()))
        yield Section("Pieces", tuple(self.pieces()))
        yield Section("The island", tuple(self.island()))

    def offers(self) -> Iterator[Line]:
        mine = trading.open_to(self.table, self.seat) if self.playing else []
        for offer in self.table.offers:
            line = trading.taking_line(self.rules, self.view, offer)
            how = f"to take it: {line}" if offer in mine else ""
            yield Line(facts.offer_words(self.names, offer), how)

    def player(self, seat: int) -> Line:
        details = ", ".join(self.details(seat))
        return Line(f"{self.table.seats[seat]}: {details}", ", ".join(self.titles(seat)))

    def details(self, seat: int) -> Iterator[str]:
        table, hand = self.table, self.view.hands[seat] if self.view.hands else None
        if self.rules.goal:
            yield plural(self.rules.points(table, seat, hand), "point")
        yield f"holds {self.names.cards(hand.cards)}" if hand else plural(table.held[seat], "card")
        if table.face_down[seat]:
            yield f"{self.hand_words(hand) if hand else table.face_down[seat]} face down"
        for card, count in Counter(table.played[seat]).items():
            yield f"{plural(count, card if card == state.KNIGHT else f'{card} card')} played"
        if table.lengths[seat] > 2:
            yield f"road of {table.lengths[seat]}"

    def titles(self, seat: int) -> Iterator[str]:
        for award, holder in zip(self.rules.awards, self.table.holders, strict=True):
            if holder == seat:
                yield award.name
        if seat in self.table.away:
            yield "away"

    def stocks(self) -> Iterator[Line]:
        table = self.table
        if table.round:
            yield Line(f"Round {table.round}, turn {table.turn}: {table.seats[table.on_turn]}")
        yield from self.marks()
        yield Line(f"Bank: {self.names.cards(table.bank)}")
        if self.rules.deck(table.board.large):
            yield Line(f"Deck: {plural(table.deck_size, 'card')}")
        for name, size in table.deck_sizes.items():
            yield Line(f"{name.capitalize()} deck: {plural(size, 'card')}")

    def marks(self) -> Iterator[Line]:
        for kind, alike in groupby(markers(self.rules, self.view), key=lambda marker: marker.kind):
            places = (
                f"{m.hex} ({m.seat or m.count})" if m.seat or m.count > 1 else m.hex for m in alike
            )
            yield Line(f"{kind.capitalize()}: {', '.join(places)}")

    def pieces(self) -> Iterator[Line]:
        kinds = {CITY: "cities", SETTLEMENT: "settlements", ROAD: "roads"}
        kinds |= {kind.name: kind.plural for kind in self.rules.piece_kinds}
        for seat in self.table.order_from(0):
            parts = [
                f"{label} {' '.join(self.names.place(piece, place) for place in places)}"
                for piece, label in kinds.items()
                if (places := self.table.pieces.of(piece)[seat])
            ]
            if parts:
                yield Line(f"{self.table.seats[seat]}: {'; '.join(parts)}")

    def yield_words(self, hex: int) -> str:
        kind, token = self.table.board.terrain[hex], self.table.board.tokens[hex]
        name = self.rules.resources[self.rules.yields[kind]] if kind in self.rules.yields else kind
        return f"{name} {token}" if token else name

    def island(self) -> Iterator[Line]:
        """Describe the hexes row by row, for a reader who cannot see the map."""
        board, points = self.table.board, self.table.board.frame.hex_points
        in_rows = sorted(board.land, key=lambda hex: points[hex][::-1])
        for _, row in groupby(in_rows, key=lambda hex: points[hex][1]):
            yield Line(", ".join(f"{self.names.hex(hex)} {self.yield_words(hex)}" for hex in row))
        if board.harbours and self.rules.harbours_work(self.table):
            harbours = (
                f"{self.names.edge(h.edge)} {harbour_words(self.rules, h.resource)}"
                for h in board.harbours
            )
            yield Line(f"Harbours: {', '.join(harbours)}")
