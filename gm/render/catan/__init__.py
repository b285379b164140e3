"""Draws the island of Catan from one viewer's view and the facts told to that viewer."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from gm.games import registry
from gm.games.catan.expansions import combined
from gm.games.catan.model.facts import Fact
from gm.games.catan.model.state import View
from gm.games.catan.ruleset import Catan
from gm.render.catan.drawing import Drawing
from gm.render.catan.escape_panel import EscapeDrawing
from gm.render.catan.knights import KnightsDrawing
from gm.render.catan.sea import SEA_DRAWINGS
from gm.render.picture import Picture

DRAWINGS = {**SEA_DRAWINGS, "knights": KnightsDrawing}  # by the name of an expansion

_combined: Callable[..., type[Drawing]] = cache(combined)


def draw(
    ruleset: Catan,
    view: View,
    facts: Sequence[Fact],
    drawing: type[Drawing] = Drawing,
    expansions: Mapping[str, type[Drawing]] = {},
) -> Picture:
    """Draw a map by `drawing`, mixed with the drawing of each expansion in play that has one."""
    mixins = [expansions[name] for name in reversed(view.table.expansions) if name in expansions]
    return _combined(drawing, *mixins)(ruleset, view, facts).picture()


def _draw_for(
    name: str,
    view: View,
    facts: Sequence[Fact],
    drawing: type[Drawing] = Drawing,
    expansions: Mapping[str, type[Drawing]] = {},
) -> Picture:
    ruleset = registry.load(name)
    assert isinstance(ruleset, Catan)
    return draw(ruleset, view, facts, drawing, expansions)


# The entry points.
base = partial(_draw_for, "catan")
thermonuclear = partial(_draw_for, "thermonuclear-catan")
zombies = partial(_draw_for, "zombie-catan")
gods = partial(_draw_for, "gods-of-catan", expansions=DRAWINGS)
seafarers = partial(_draw_for, "seafarers", expansions=DRAWINGS)
cities_and_knights = partial(_draw_for, "cities-and-knights", expansions=DRAWINGS)
escape_from = partial(_draw_for, "escape-from-catan", drawing=EscapeDrawing)
