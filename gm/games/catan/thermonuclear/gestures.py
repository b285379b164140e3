"""The site's taps for salvos, the terrorist's attempts and the plan for Civilization."""

from collections.abc import Iterator

from gm.games.api import Blank, Entry, Form, Tap
from gm.games.catan.display import gestures
from gm.games.catan.display.gestures import CARD, LONGEST_LIST, Gestures, TapPath
from gm.games.catan.engine.base_classes import Order
from gm.games.catan.model.cards import ORE
from gm.games.catan.model.state import SETUP
from gm.games.catan.model.words import listed
from gm.games.catan.thermonuclear import arsenal, exchange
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
    by_form = Gestures.by_form | {"launch", "retaliate", "expand", "pick"}

    def caution(self, order: Order) -> str:
        if order.verb.name not in ("launch", "retaliate", "play thermo"):
            return super().caution(order)
        name, aims = self.names.hex, order.args
        struck = {hex for aim in aims for hex in exchange.blast(self.table, *aim)}
        own = sorted(struck & self.rules.hexes_of(self.table, self.seat))
        harm = f". Your own buildings stand on {listed(map(name, own))}" if own else ""
        return f"Fire {exchange.salvo_words(self.names, aims)}{harm}"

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
