"""The site's taps for salvos, the terrorist's attempts and the plan for Civilization."""

from collections.abc import Iterator

from gm.games.api import Blank, Entry, Form, Tap
from gm.games.catan.display import gestures
from gm.games.catan.display.gestures import CARD, LONGEST_LIST, Gestures, TapPath
from gm.games.catan.engine.base_classes import Order
from gm.games.catan.model.cards import ORE
from gm.games.catan.model.state import SETUP
from gm.games.catan.model.words import Refused, listed
from gm.games.catan.thermonuclear import arsenal, exchange, facts, terrorist
from gm.games.catan.thermonuclear.terrorist import KINDS

ATTEMPT = ("Tap the terrorist's new hex.", "Tap what he attacks.", "From whom?", "Tap its target.")
MOST_KNIGHTS = 3


class WarGestures(Gestures):
    tap_paths = {
        **Gestures.tap_paths,
        "buy missile": TapPath("Buy a missile"),
        "launch": TapPath("Launch"),
        "retaliate": TapPath("Retaliate"),
        "hold": TapPath("Hold"),
        "reroll": TapPath("Re-roll", ("Spend up to how many knights?",)),
        "terrorist": TapPath("Move the terrorist", ATTEMPT, usual=True, last="No attempt"),
        "play knight": TapPath("Knight", ATTEMPT, CARD, last="No attempt"),
        "play knight clean": TapPath("Knight, to clean up", ("Tap the hex to clean.",), CARD),
        "play thermo": TapPath("Thermonuclear", ("Tap the centre of the blast.",), CARD),
        "always robber": gestures.standing("Terrorist", "Where does he go when you do not say?"),
        "always expand": gestures.standing("Civilization", "At each free placement:"),
        "always reroll": gestures.standing(
            "Re-rolls", "When the terrorist succeeds against you:", never="Never re-roll"
        ),
        "always retaliate": gestures.standing(
            "Retaliation",
            "When missiles fly at you:",
            none="Hold fire",
            match="Match them",
            all="Fire everything",
            none_thermo="Only the card",
            match_thermo="Match, card first",
            all_thermo="Everything, card first",
        ),
    }
    sentences = {
        "expand": "In Civilization, spread to {each}, best first",
        "pick": "Start Armageddon with {}",
        "buy missile": "Buy a missile",
        "play knight clean": "Play a knight, and clean up {}",
        "reroll": "Spend up to {} knights on new dice, until the terrorist fails",
    }
    by_form = Gestures.by_form | {"launch", "retaliate", "expand", "pick"}

    def caution(self, order: Order) -> str:
        if order.verb.name not in ("launch", "retaliate", "play thermo"):
            return super().caution(order)
        name, aims = self.names.hex, order.args
        struck = {hex for aim in aims for hex in exchange.blast(self.table, *aim)}
        own = sorted(struck & self.rules.hexes_of(self.table, self.seat))
        harm = f". Your own buildings stand on {listed(map(name, own))}" if own else ""
        return f"Fire {facts.salvo_words(self.names, aims)}{harm}"

    def sentence(self, order: Order) -> str:
        name = order.verb.name
        if name == "expand" and not order.args:
            return "In Civilization, let the judge choose your corners"
        if name == "reroll" and order.args == (1,):
            return "Spend a knight, so that the terrorist must roll again"
        if name == "always reroll" and order.args == ("never",):
            return "From now on, never spend a knight against the terrorist"
        if name == "hold":
            return (
                "Let the terrorist's success stand" if "reroll" in self.asked else "Hold your fire"
            )
        if name in ("terrorist", "play knight"):
            move = "Move" if name == "terrorist" else "Play a knight, move"
            hex = self.names.hex(order.args[0])
            return f"{move} the terrorist to {hex}, and {self.attempt(order)}"
        return super().sentence(order)

    def attempt(self, order: Order) -> str:
        """Word what a move of the terrorist tries, with its chance."""
        try:
            attempt = terrorist.planned(self.rules, self.table, self.seat, order.args)
        except Refused:  # it is to follow something else, which may make it legal
            return "make the attempt if he can"
        if not attempt:
            return "attempt nothing"
        kind, victim = KINDS[attempt.kind], self.table.seats[attempt.victim]
        chance = f"{terrorist.SUCCEEDS_UP_TO[kind]} chances in 6"
        if kind == arsenal.MISSILE:
            target = self.names.hex(attempt.place)
            return f"try to fire one of {victim}'s missiles at {target} ({chance})"
        return f"attack {victim}'s {kind} on {self.names.place(kind, attempt.place)} ({chance})"

    def forms(self) -> Iterator[Form]:
        table = self.table
        if self.can("launch"):
            ready = arsenal.ready(table, self.seat)
            targets = gestures.spots(map(self.names.hex, table.board.land), ready)
            yield self.form("launch", Blank("Tap a hex for each missile.", targets, 1, ready))
        if "retaliate" in self.asked:
            yield from self.retaliation()
        if table.stage == SETUP:
            yield self.civilization()
        yield from super().forms()
        kinds = Blank("Spend knights to save what?", gestures.buttons(KINDS), 1, len(KINDS))
        counts = gestures.buttons(str(n + 1) for n in range(MOST_KNIGHTS))
        yield self.form("always reroll", kinds, Blank("Up to how many?", counts), via="Choose")

    def retaliation(self) -> Iterator[Form]:
        question, choice = self.rules.questions["retaliation"], self.table.choice
        assert choice and isinstance(question, exchange.Retaliation)
        hexes = [self.names.hex(hex) for hex in question.open_hexes(self.view, choice)]
        ready = arsenal.ready(self.table, self.seat)
        targets = gestures.spots(hexes, ready) if ready else ()
        if targets:
            yield self.form("retaliate", Blank("Tap a hex for each missile.", targets, 1, ready))
        if hexes and exchange.has_thermo(self.view):
            centres = tuple(Entry(f"thermo {hex}", (gestures.spot(hex),)) for hex in hexes)
            blanks = [Blank("Tap the centre of the blast.", centres)]
            if ready:
                blanks.append(Blank("Tap a hex for each missile too.", targets, 0, ready))
            yield Form((Tap("Retaliate with the card"),), "retaliate", tuple(blanks))

    def civilization(self) -> Form:
        """Make one form for `expand` and `pick`, since either alone answers the prompt."""
        corners = sorted(self.table.board.land_corners)
        free = gestures.spots(at for at in corners if not self.rules.site_fault(self.table, at))
        where = Blank("Tap corners to spread to, best first.", free, 0, LONGEST_LIST)
        cards = self.cards("Pick two cards to start with.", [2] * ORE, 2, 2, "; pick")
        return Form((Tap("Plan Civilization"),), "expand", (where, cards))
