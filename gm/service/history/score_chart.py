"""Each period's scores, as far as one viewer knows them."""

from gm.games.api import Standings
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import memory, past_clocks, past_phases
from gm.service.history.past_clocks import Stretch
from gm.store.tables import Clock

# A ruleset may count a period from all of its views, and a year of Diplomacy has up to five.
RUN_UP = 4


def standings(game: LoadedGame, viewer: str, stretch: Stretch) -> list[Standings]:
    """List the counts of the periods that end within a stretch of the game."""
    rules, clocks = game.rules, stretch.clocks
    if not clocks:
        return []
    earlier = past_clocks.before(game, clocks[0], RUN_UP) if stretch.after else []
    later: list[Clock] = []
    until = game.row.head
    if stretch.following:
        later, until = past_phases.until_settled(game, stretch.following, stretch.until)
        later = [stretch.following, *later]
    positions = [clock.opened_position for clock in (*earlier, *clocks, *later)]
    states = past_clocks.States(game, positions)
    views = [rules.view(states.at(position), viewer) for position in positions]
    if until == game.row.head:
        views.append(game.view(viewer))
    counts = rules.chart(views, memory.told(game, viewer, positions[0] if earlier else 0, until))
    periods = [count and count.period for count in map(rules.standings, views)]
    begin, end = len(earlier), len(earlier) + len(clocks)
    elsewhere = set(periods[:begin]) - set(periods[begin:])
    if stretch.following:
        elsewhere.update(periods[end:])
    return [count for count in counts if count.period not in elsewhere]
