"""Last sightings pass over the phases that hid nothing, and are the same for it."""

import random
from contextlib import suppress

import pytest

from gm.games import registry
from gm.games.api import PUBLIC
from gm.games.dice import Dice
from gm.service.admin.overrides import kinds
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import memory, past_phases
from tests.support import ageing, island
from tests.support.positions import ARMED, TWO

SPACES = ("BUR", "MUN", "BER", "MAR", "RUH")


def sightings(club):
    """Those of each viewer after each phase, and now."""
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        positions = [*(clock.closed_position for clock in past_phases.played(game)), None]
        return [
            memory.view(game, viewer, position).sightings
            for position in positions
            for viewer in (*TWO, PUBLIC)
        ]


def same_from_every_phase(club):
    """Return the sightings, having checked them against those read from all of the past."""
    found = sightings(club)
    ageing.change(club, "clock", {"hid_nothing": False})  # as in a game from an older release
    assert found == sightings(club)
    return found


def play_a_phase(club, orders=None):
    first = club.position()["phase"]
    ageing.play_on(club, lambda game: game.state.phase != first, orders=orders)


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("seed", range(8))
def test_through_nukes_edits_and_rollbacks(club, seed):
    club.create(position=ARMED)
    dice = random.Random(seed)

    def as_a_bot(game, seat):
        lines = game.rules.bot(game.view(seat), Dice(f"{seed} {seat} {game.state.phase}"))
        return [line for line in lines if "Nuke" not in line and "disarmament" not in line]

    play_a_phase(club)
    play_a_phase(club, lambda game, seat: ["Nuke PAR fires at TYR"])
    for _ in range(30):
        space, keep = dice.choice(SPACES), dice.random() < 0.7
        overrides = (
            kinds.Edit((f"fallout {space} F1950M",)),
            kinds.Edit((f"remove fallout {space}",)),
            kinds.Rollback(keep_orders=keep),
            kinds.UndoRollback(),
        )
        if override := dice.choices((None, *overrides), (5, 3, 1, 2, 1))[0]:
            with suppress(Declined):  # as when there is nothing to undo
                club.override(override, work=False)
        else:
            play_a_phase(club, as_a_bot)
    assert any(same_from_every_phase(club))


def test_after_a_rollback_to_a_phase_in_which_the_gm_laid_a_cloud(club):
    club.create(position=ARMED)
    play_a_phase(club)
    club.override(kinds.Edit(("fallout MUN F1950M",)))
    play_a_phase(club)
    club.override(kinds.Rollback(keep_orders=True))
    assert same_from_every_phase(club)[-1]["MUN"].unit.power == "Germany"


def test_a_question_within_a_turn_is_never_passed_over(club, monkeypatch):
    island.load_dice(monkeypatch, T8=(3, 4))
    monkeypatch.setattr(type(registry.load("catan")), "hides", lambda *_: False)
    hands = island.HANDS | {"White": "8 wool"}
    island.begin(club, hands=hands, standing={"White": ["always discard ask"]})
    club.say("Red", "end")
    club.say("White", "discard 4 wool")
    passed_over = island.look(club, lambda game: {c.prompt: c.hid_nothing for c in game.clocks()})
    assert (passed_over["T7"], passed_over["T8.1"]) == (True, False)
