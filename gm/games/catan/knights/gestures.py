"""The site's taps for knights, cities and progress cards."""

from collections.abc import Iterator

from msgspec.structs import replace

from gm.games.api import Blank, Entry, Form, Tap
from gm.games.catan.display.gestures import CARD, Gestures, TapPath, buttons, spots, standing
from gm.games.catan.engine.base_classes import Order, Verb
from gm.games.catan.knights import report, state
from gm.games.catan.knights.cards.science import FACES
from gm.games.catan.knights.decks import CARDS, POINT_CARDS
from gm.games.catan.knights.state import COMMODITIES, KINDS, TRACKS
from gm.games.catan.model.cards import RESOURCES
from gm.games.catan.model.words import listed

KNIGHTS = "Knights"
KNIGHT_TAP, METROPOLIS_TAP = "Tap your knight.", "Tap the city for the metropolis."
ROBBER_TAP, RED_DIE, YELLOW_DIE = "Tap the robber's new hex.", "The red die?", "The yellow die?"
CARD_ASKS = {
    "alchemist": (RED_DIE, YELLOW_DIE),
    "crane": ("Which track?", METROPOLIS_TAP),
    "engineer": ("Tap the city.",),
    "inventor": ("Tap the first hex.", "Tap the hex to swap its number with."),
    "irrigation": (),
    "medicine": ("Tap the settlement to enlarge.",),
    "mining": (),
    "smith": (KNIGHT_TAP, "Tap a second knight."),
    "harbor": (),
    "master": ("Look into whose hand?",),
    "merchant": ("Tap the merchant's hex.",),
    "fleet": ("What do you trade at 2:1?",),
    "bishop": (ROBBER_TAP,),
    "deserter": ("Who loses a knight?",),
    "diplomat": ("Tap the open road.", "Tap where it goes."),
    "intrigue": ("Tap the knight that must retreat.",),
    "saboteur": (),
    "spy": ("Look at whose cards?",),
    "warlord": (),
    "wedding": (),
}


class KnightsGestures(Gestures):
    tap_paths = {
        **Gestures.tap_paths,
        **{f"play {c}": TapPath(CARDS[c].title, asks, CARD) for c, asks in CARD_ASKS.items()},
        "play monopoly": TapPath("Monopoly", ("Of what?",), CARD),
        "wall": TapPath("Wall", ("Tap the city.",)),
        "improve": TapPath("Improve", ("Which track?", METROPOLIS_TAP)),
        "recruit": TapPath("Recruit", ("Tap the new knight's corner.",), KNIGHTS),
        "activate": TapPath("Activate", (KNIGHT_TAP,), KNIGHTS),
        "promote": TapPath("Promote", (KNIGHT_TAP,), KNIGHTS),
        "march": TapPath("March", (KNIGHT_TAP, "Tap where it goes."), KNIGHTS),
        "chase": TapPath("Chase", (KNIGHT_TAP, "Tap his new hex.", "Rob whom?"), KNIGHTS),
        "pillage": TapPath("Lose a city", ("Tap the city that is pillaged.",), usual=True),
        "retreat": TapPath("Retreat", ("Tap where your knight goes.",), usual=True),
        "dismiss": TapPath("Lose a knight", ("Tap the knight that deserts.",), usual=True),
        "place": TapPath("Place the knight", ("Tap its corner.",), usual=True),
        "deck": TapPath("Draw a card", ("From which deck?",)),
        "drop": TapPath("Drop a card", ("Which card?",)),
        "aqueduct": TapPath("Use the aqueduct", ("Which resource?",)),
        "give": TapPath("Give cards", ("Which?",)),
        "pick": TapPath("Take cards", ("Which?",)),
        "always alchemist": standing("Alchemist", "Play it at the start of your next turn?"),
        "always pillage": standing("Pillage", "Which city do the barbarians take?"),
        "always deck": standing("Defenders' tie", "Which deck do you draw from?"),
        "always drop": standing("Fifth card", "Which progress card goes?"),
        "always aqueduct": standing("Aqueduct", "Which resource do you take?"),
        "always retreat": standing("Retreat", "Where does a displaced knight go?"),
        "always dismiss": standing("Deserter", "Which knight deserts?"),
        "always wedding": standing("Wedding", "Which cards do you give?"),
        "always harbor": standing("Commercial Harbor", "Which commodity do you give?"),
    }
    sentences = {
        "wall": "Build a wall around your city on {}",
        "improve": "Raise your {} by a level",
        "improve _ _": "Raise your {0} by a level, with the metropolis on {1},",
        "recruit": "Recruit a knight on {}",
        "activate": "Activate your knight on {each}",
        "promote": "Promote your knight on {each}",
        "march": "March your knight from {}",
        "chase _ _": "Chase him to {1} with your knight on {0}",
        "chase _ _ _": "Chase him to {1} with your knight on {0}, and rob {2}",
        "pillage": "Let the barbarians pillage your city on {}",
        "retreat": "Retreat your knight to {}",
        "dismiss": "Lose your knight on {}",
        "place": "Place the free knight on {}",
        "deck": "Draw from the {} deck",
        "aqueduct": "Take 1 {} by your aqueduct",
        "give": "Give {}",
        "pick": "Take {}",
        "always alchemist _ _": "Next turn, play Alchemist for a red {0} and a yellow {1}",
        "play alchemist _ _": "Play Alchemist, and set the red die to {0} and the yellow to {1}",
        "play crane": "Play Crane, and raise your {} by a level",
        "play crane _ _": "Play Crane, and raise your {0} by a level, with the metropolis on {1},",
        "play engineer": "Play Engineer, and build a free wall around your city on {}",
        "play inventor": "Play Inventor, and swap the numbers of {each}",
        "play irrigation": "Play Irrigation, and take 2 grain for each of your fields",
        "play mining": "Play Mining, and take 2 ore for each of your mountains",
        "play medicine": "Play Medicine, and enlarge your settlement on {} to a city",
        "play smith": "Play Smith, and promote your knight on {each} free",
        "play master": "Play Master Merchant, and take 2 cards of your choice from {}",
        "play merchant": "Play Merchant, and put him on {}",
        "play fleet": "Play Merchant Fleet, and trade {} at 2:1 for the rest of this turn",
        "play bishop": "Play Bishop, move the robber to {}, and rob everyone there",
        "play deserter": "Play Deserter, so that {} loses a knight",
        "play diplomat": "Play Diplomat, and remove the road on {}",
        "play diplomat _ _": "Play Diplomat, and move your road from {0} to {1}",
        "play intrigue": "Play Intrigue, so that the knight on {} must retreat",
        "play saboteur": "Play Saboteur, so that all who have at least your points discard half",
        "play spy": "Play Spy, look at {}'s progress cards, and take one if you like",
        "play warlord": "Play Warlord, and activate all your knights free",
        "play wedding": "Play Wedding, so that all who have more points give you 2 cards",
    }
    by_form = Gestures.by_form | {"play harbor"}

    def caution(self, order: Order) -> str:
        if order.verb.name == "end" and (warning := report.drop_warning(self.rules, self.view)):
            return f"End your turn. {warning}"
        return super().caution(order)

    def sentence(self, order: Order) -> str:
        name = order.verb.name
        words = order.text.removeprefix(name).split()
        if name in ("pick", "drop") and words[0] in CARDS:
            return f"{'Take' if name == 'pick' else 'Drop'} the {CARDS[words[0]].title} card"
        if name == "play monopoly":
            count = 1 if KINDS.index(words[0]) in COMMODITIES else 2
            return f"Play Monopoly, and take {count} {words[0]} from each opponent"
        if name == "play harbor":
            pairs = zip(words[::2], words[1::2], strict=True)
            swaps = listed(f"{rival} 1 {resource}" for rival, resource in pairs)
            return f"Play Commercial Harbor, and give {swaps}, each for a commodity"
        return super().sentence(order)

    def opening(self, name: str) -> tuple[Tap, ...]:
        first, *rest = super().opening(name)
        return replace(
            first, asks="Which order for a knight?"
        ) if first.label == KNIGHTS else first, *rest

    def step(self, verb: Verb, words: str, asks: str) -> Tap:
        if verb.name == "play alchemist":
            return Tap(words, asks=asks)
        if words in CARDS:
            return Tap(CARDS[words].title, asks=asks)
        return super().step(verb, words, asks)

    def forms(self) -> Iterator[Form]:
        yield from super().forms()
        table, seat = self.table, self.seat
        if self.can("play harbor"):
            yield self.form("play harbor", self.swaps())
        dice = (Blank(asks, buttons(map(str, FACES))) for asks in (RED_DIE, YELLOW_DIE))
        yield self.form("always alchemist", *dice, via="Set the dice")
        reached = {end for edge in table.pieces.roads[seat] for end in table.board.frame.ends[edge]}
        lists = {
            "pillage": ("Tap your cities, least dear first.", spots(table.pieces.cities[seat])),
            "retreat": ("Tap corners, best first.", spots(sorted(reached))),
            "dismiss": (
                "Tap your knights, least dear first.",
                spots(table.pieces.of(state.KNIGHT)[seat]),
            ),
            "deck": ("Which deck first?", buttons(TRACKS)),
            "drop": ("Which goes first?", buttons(c for c in CARDS if c not in POINT_CARDS)),
            "aqueduct": ("Which first?", buttons(KINDS[kind] for kind in RESOURCES)),
            "wedding": ("All of which goes first?", buttons(KINDS)),
            "harbor": ("Which goes first?", buttons(KINDS[kind] for kind in COMMODITIES)),
        }
        for topic, (asks, entries) in lists.items():
            yield from self.ranking(f"always {topic}", asks, entries)

    def swaps(self) -> Blank:
        table, cards = self.table, self.view.hand.cards
        named = state.HARBORED.of(table)
        rivals = [s for s in table.rivals(self.seat) if table.held[s] and not named[s]]
        entries = (
            Entry(
                f"{name} {KINDS[kind]}", (Tap(name, asks="For which of yours?"), Tap(KINDS[kind]))
            )
            for name in (table.seats[seat] for seat in rivals)
            for kind in RESOURCES
            if cards[kind]
        )
        most = min(len(rivals), sum(cards[: len(RESOURCES)]))
        return Blank("Who must give you a commodity?", tuple(entries), 1, most)
