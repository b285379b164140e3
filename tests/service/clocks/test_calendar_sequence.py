from datetime import timedelta

from icalendar import Calendar

from gm.service.clocks import calendars
from gm.service.core.loaded_game import LoadedGame
from gm.service.ops import restoring


def test_sequence_rises_whichever_way_the_deadline_moves(club):
    club.create(people=("France",), ruleset="diplomacy")

    def sequence_after(hours):
        with club.context.writing() as tx:
            game = LoadedGame.named(tx, "lantern")
            game.clock_for(None).deadline += timedelta(hours=hours)
        with club.context.reading() as tx:
            [event] = Calendar.from_ical(calendars.feed(tx, "Games", [game.row])).events
            return event["sequence"]

    seen = [sequence_after(hours) for hours in (0, 24, -48, 1, -1)]
    restoring.tell_players(club.context, club.time)
    seen.append(sequence_after(0))
    assert seen == sorted(set(seen))
