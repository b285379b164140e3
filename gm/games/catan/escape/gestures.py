"""The site's taps for gifts, the ship's stock and set-up."""

from collections.abc import Iterable

from gm.games.catan.display.gestures import Gestures, TapPath
from gm.games.catan.engine.base_classes import Verb


class EscapeGestures(Gestures):
    tap_paths = {
        **Gestures.tap_paths,
        "give": TapPath("Give", ("To whom?", "What do you give?")),
        "stock": TapPath("Stock the ship", ("With what?",)),
        "prefer": TapPath(
            "Place", ("Tap one settlement's corner.", "Tap the other's."), usual=True
        ),
    }
    sentences = {
        "give _ _": "Give {0} {price}",
        "stock": "Stock the Starship with {price}",
    }

    def planned(self, verb: Verb) -> Iterable[str]:
        """Return what a plan may hold, even gifts of cards to come, to anyone."""
        if verb.name != "give":
            return super().planned(verb)
        others = (self.table.seats[seat] for seat in self.table.rivals(self.seat))
        return (f"{other} 1 {name}" for other in others for name in self.rules.resources)
