"""The map of any board, drawn from one viewer's view and the facts told to that viewer."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from gm.games.diplomacy.model.facts import Fact
from gm.games.diplomacy.model.state import View
from gm.games.diplomacy.nuclear.model.state import NuclearView
from gm.render.diplomacy.drawing.basemap import BaseMap, base_map
from gm.render.diplomacy.drawing.scene import Scene
from gm.render.diplomacy.layers import legend, orders, panel, pieces, terrain, weapons
from gm.render.diplomacy.layers.specimen import specimen
from gm.render.picture import Deferred, Picture, group, shown
from gm.render.svg import PAPER

BARE = "Position only: see the report"


@shown.register(View)
def _without_orders(view: View[Any]) -> View[Any]:
    return replace(view, orders=())


def draw(view: View[Any], facts: Sequence[Fact]) -> Picture:
    # What a lifted cloud reveals happened years ago, on another board.
    recent = [fact for fact in facts if not fact.late]
    base = base_map(view.board)
    picture = _picture(_scene(base, view, recent), view, recent)
    if base.chart.schematic:  # only an uploaded board can be large enough to need it
        return picture._replace(plainer=Deferred(partial(_bare, base, view)))
    return picture


def _bare(base: BaseMap, view: View[Any]) -> Picture:
    """Draw the position alone, which matters most. The report lists every order and sighting."""
    if isinstance(view, NuclearView):
        view = replace(view, sightings={})
    return _picture(_scene(base, view, []), view, [], bare=True)


def _picture(scene: Scene, view: View[Any], recent: Sequence[Fact], bare: bool = False) -> Picture:
    """Stack the layers. A `bare` map has no tooltips, backings of labels or dots at lines' ends."""
    base, nuclear = scene.base, isinstance(view, NuclearView)
    above_spaces = group(
        *(() if bare else terrain.label_backings(base, view)),
        *scene.lines,
        *scene.pieces,
        panel.standings(base, view, BARE if bare else panel.after(recent)),
        terrain.lettering(base),
        panel.fixed(base),
        legend.frame_and_key(base, nuclear),
        pointer_events="none",  # taps pass through to the space beneath
    )
    # Haze over every other colour would take too much of a shared palette.
    hazy = isinstance(view, NuclearView) and view.whole and view.fallout
    return Picture(
        title="Map of {}. {}. {}.".format(base.chart.title, *panel.heading(view)),
        box=(0, 0, base.chart.size[0], legend.height(base, nuclear)),
        ground=PAPER,
        parts=(terrain.blank(base, bare), terrain.spaces(base, view, bare), above_spaces),
        detailed=True,
        specimen=None if hazy else specimen(base, nuclear),
    )


def _scene(base: BaseMap, view: View[Any], facts: Sequence[Fact]) -> Scene:
    """Place the pieces in order of priority, and then the arrows, which steer round them."""
    scene = Scene(base)
    pieces.centers(scene, view)
    if isinstance(view, NuclearView):
        weapons.craters_and_fallout(scene, view, facts)
        pieces.units(scene, view, facts)
        weapons.marks(scene, view, facts)
    else:
        pieces.units(scene, view, facts)
        scene.lay_marks()
    orders.orders(scene, facts)
    weapons.flights(scene, facts)
    return scene
