"""The base game's rules: the engine with its verbs, questions and editors."""

from collections.abc import Iterator

from gm.games.catan.actions import (
    building,
    development,
    opening,
    robber,
    standing_answers,
    trading,
    turn,
)
from gm.games.catan.edits import editing, invariants, player_edits
from gm.games.catan.engine.base_classes import Editor, Question, Verb
from gm.games.catan.engine.game import Game
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model.state import KNIGHT, View


class BaseRules(Rules):
    """The rules of plain Catan. A variant subclasses them, and adds to the three registries."""

    verb_types: tuple[type[Verb], ...] = (
        *building.VERBS,
        *development.VERBS,
        *robber.VERBS,
        *trading.VERBS,
        opening.Prefer,
        *turn.VERBS,
        standing_answers.AlwaysTrade,
    )
    question_types: tuple[type[Question], ...] = (opening.Placing, robber.Discards, robber.Robbery)
    editor_types: tuple[type[Editor], ...] = (*player_edits.EDITORS, *editing.EDITORS)

    def flaws(self, game: Game) -> Iterator[str]:
        return invariants.flaws(game)

    def knight_before_roll(self, view: View) -> str:
        blocked = view.table.robber in self.hexes_of(view.table, view.seat)
        if not blocked or self.card_fault(view, KNIGHT):
            return ""
        return f"play knight {robber.default_hex(self, view)}"
