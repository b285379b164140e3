"""A ruleset's map of one view: SVG for the site, PNG for mail.

A ruleset names its `draw(view, facts)` in the entry point group `fogpost.maps`. It returns SVG or,
in a built-in game, a `Picture`. If SVG has the two halves of `LIVE` around the part that changes,
what lies under and over that part is rasterised only once. Each of the three layers must then hold
the definitions that it uses.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.metadata import EntryPoints, entry_points
from threading import Lock
from typing import Any

import msgspec

from gm.games import registry
from gm.games.api import PUBLIC
from gm.games.dice import Dice
from gm.render import raster
from gm.render.picture import Picture, as_svg, shown

LIVE = raster.LIVE
MOST_KEPT = 32  # maps as SVG, of up to 250 kB each

# Guards the sprites, and makes threads that want the same map wait for one painting of it.
_raster_lock = Lock()


def svg(ruleset_name: str, view: object, facts: Sequence[object]) -> str | None:
    """Return the map as SVG, or None if the ruleset has none."""
    drawn = drawing(ruleset_name, view, facts)
    return as_svg(drawn) if isinstance(drawn, Picture) else drawn


def kept_svg(ruleset_name: str, view: object, facts: Sequence[object]) -> str | None:
    """Like `svg`, but keep recent maps: a player sees the same one before and after ordering."""
    _draw_function(ruleset_name)  # importing it registers its `shown`
    view = shown(view)
    return _kept_svg(_Seen(ruleset_name, msgspec.json.encode((view, facts)), view, facts))


@dataclass(frozen=True)
class _Seen:
    """A cache key, which is all that the map is drawn from. So it gives nobody another's map."""

    ruleset_name: str
    encoded: bytes
    view: object = field(compare=False)
    facts: Sequence[object] = field(compare=False)


@lru_cache(maxsize=MOST_KEPT)
def _kept_svg(seen: _Seen) -> str | None:
    return svg(seen.ruleset_name, seen.view, seen.facts)


def png(ruleset_name: str, view: object, facts: Sequence[object]) -> bytes | None:
    """Return the map in at most 256 colours. Views that look alike share one rasterising."""
    drawn = drawing(ruleset_name, view, facts)
    if drawn is None:
        return None
    with _raster_lock:
        return _png(drawn)


def drawing(ruleset_name: str, view: object, facts: Sequence[object]) -> Picture | str | None:
    """Return the map as its ruleset draws it."""
    draw = _draw_function(ruleset_name)
    return draw(view, facts) if draw else None


def _draw_function(ruleset_name: str) -> Callable[[Any, Sequence[Any]], Picture | str] | None:
    return _drawings()[ruleset_name].load() if ruleset_name in _drawings().names else None


def opening_view(ruleset_name: str, options: Mapping[str, object]) -> object:
    """Return the public view of a new game with these options, to give to `svg` or `png`."""
    rules = registry.load(ruleset_name)
    settled = registry.settle(rules, options)
    state = rules.start(rules.seats_for(settled), settled, Dice("opening")).state
    return rules.view(state, PUBLIC)


@cache
def _drawings() -> EntryPoints:
    return entry_points(group="fogpost.maps")


_png = lru_cache(maxsize=12)(raster.png)
