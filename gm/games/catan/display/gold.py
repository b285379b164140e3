"""The site's taps for gold, for the games that have it."""

from collections.abc import Iterator

from gm.games.api import Form
from gm.games.catan.actions.gold import ChoosingGold, for_sale
from gm.games.catan.display.gestures import Gestures, TapPath, buttons, standing
from gm.games.catan.model.cards import RESOURCES
from gm.games.catan.model.words import plural


class GoldGestures(Gestures):
    tap_paths = {
        **Gestures.tap_paths,
        "gold": TapPath("Take gold"),
        "always gold": standing("Gold", "What do you take for gold?"),
    }
    sentences = {
        "gold": "Take {} for your gold",
    }
    by_form = Gestures.by_form | {"gold"}

    def forms(self) -> Iterator[Form]:
        if "gold" in self.asked:
            question, choice = self.rules.questions["gold"], self.table.choice
            assert choice and isinstance(question, ChoosingGold)
            due = question.due(self.view, choice)
            asks = f"Take {plural(due, 'card')} for your gold."
            yield self.form("gold", self.cards(asks, for_sale(self.table), due, due))
        yield from super().forms()
        resources = buttons(self.rules.resources[: len(RESOURCES)])
        yield from self.ranking("always gold", "Which first, while the bank has it?", resources)
