"""The page that creates a game."""

from contextlib import suppress
from functools import cache

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from gm.games import registry
from gm.games.api import AnyRuleset, Setting, SetupError
from gm.games.dice import Dice
from gm.service.core import plans, setting_table
from gm.service.core.context import Declined, Transaction
from gm.service.core.game_settings import GameSettings
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.setting_kinds import USUAL
from gm.service.lobby import request_types, requests
from gm.store.tables import Player
from gm.web.common import forms, settings_form, visits
from gm.web.common.settings_form import Control
from gm.web.lobby import boards

routes = Blueprint("creating", __name__, url_prefix="/new-game")

PRESS_WORDS = {
    "white": "Every message is signed.",
    "grey": "Messages may be sent unsigned.",
    "anonymous": "Powers sign, and nobody knows who plays them.",
    "gunboat": "No messages, and nobody knows who plays.",
}


class NewGameForm(forms.Form):
    name = forms.line()
    ruleset = forms.line()
    pace = forms.line()
    talk = forms.line()  # the kind of press
    plays = forms.flag()
    invite = forms.addresses()


@cache
def _sizes(ruleset: str) -> list[int]:
    """Return the numbers of seats that a game can start with."""
    rules, sizes = registry.load(ruleset), []
    for size in range(1, len(rules.seats) + 1):
        if len(seats := rules.seating(rules.seats[:size])) == size:
            with suppress(SetupError):
                rules.start(seats, registry.settle(rules, {}), Dice("size"))
                sizes.append(size)
    return sizes


def _creator(tx: Transaction) -> Player:
    player = visits.required_player(tx)
    if not requests.may_create(tx, player.address):
        abort(403, "You may not create games on this judge. Ask its host.")
    return player


def _finer_settings(rulesets: dict[str, AnyRuleset], zone: str) -> dict[str, list[Control]]:
    """Build the controls below the presets, by group. Each names the rulesets that it is for."""
    groups: dict[str, list[Control]] = {group: [] for group in setting_table.GROUPS}
    usual = GameSettings(zone=zone)
    by_preset = {key: "As the pace says" for pace in plans.PACES.values() for key in pace}
    by_preset |= {key: "As chosen above" for press in plans.PRESSES.values() for key in press}
    for key, rule in setting_table.SETTINGS.items():
        if key in ("listed", "size"):  # they stand higher on the page
            continue
        value = "" if key in by_preset else rule.kind.typed(getattr(usual, rule.field))
        names = " ".join(name for name, rules in rulesets.items() if rule.matters_in(rules))
        control = settings_form.control(key, rule, value, by_preset.get(key, ""), names)
        groups[rule.group].append(control)
    for name, rules in rulesets.items():
        for clock in rules.clocks:
            if (rule := setting_table.of_clock(rules, clock)).matters_in(rules):
                control = settings_form.control(f"{name}.{clock}", rule, USUAL, rulesets=name)
                groups[rule.group].append(control)
    return groups


@routes.get("")
def form(problem: str = "") -> str:
    with visits.app_context().reading() as tx:
        zone = _creator(tx).timezone
    rulesets = {name: registry.load(name) for name in registry.names()}
    usual = {"ruleset": registry.USUAL, "pace": "steady", "talk": "white", "plays": "yes"}
    sizes = {name: [(str(size), size) for size in _sizes(name)] for name in rulesets}
    usual |= {f"{name}.size": str(rules.usual_size) for name, rules in rulesets.items()}
    return render_template(
        "new_game.html",
        problem=problem,
        form=request.form if problem else usual,
        rulesets=rulesets,
        sizes=sizes,
        board_lists=boards.lists(),
        picked=boards.picked(),
        upload=boards.UPLOAD,
        paces=settings_form.paces(),
        presses={name: PRESS_WORDS.get(name, "") for name in plans.PRESSES},
        finer=_finer_settings(rulesets, zone),
        options=[
            settings_form.option_control(f"{name}.{option.name}", option, name)
            for name, rules in rulesets.items()
            for option in rules.options
        ],
        is_about_a_setting=problem.startswith(settings_form.REFUSED),
    )


@routes.post("")
@forms.refused_on(form)
def create() -> ResponseReturnValue:
    with visits.app_context().reading() as tx:
        _creator(tx)
    board = boards.posted(NewGameForm().ruleset.data)  # it can take a second, so under no lock
    with visits.writing_as_player() as (tx, _):
        name, said = _create(tx, _creator(tx), board)
    return forms.done(said, url_for("home.enter", slug=name.lower()))


def _create(tx: Transaction, player: Player, board: dict[str, Setting]) -> tuple[str, str]:
    form = NewGameForm()
    name = form.name.data
    plan = plans.from_words(name, player.address, _setting_words(form))
    plan = replace(plan, options={**plan.options, **board})
    said = [requests.carry_out(tx, player, request_types.Create(plan))]
    if form.plays.data:
        requests.carry_out(tx, player, request_types.Join(name))
    if invited := form.invite.data:
        if LoadedGame.named(tx, name).started:
            raise Declined("You and the bots fill every seat, so nobody can be invited.")
        said.append(requests.carry_out(tx, player, request_types.Invite(name, invited)))
    return name, " ".join(said)


def _setting_words(form: NewGameForm) -> list[str]:
    """Return the chosen settings in the words that a mail would use."""
    ruleset, pace, talk = form.ruleset.data, form.pace.data, form.talk.data
    if ruleset not in registry.names() or pace not in plans.PACES or talk not in plans.PRESSES:
        raise Declined("Choose the rules, a pace and a kind of press.")
    rules = registry.load(ruleset)
    typed = {}
    for key, rule in setting_table.for_ruleset(rules).items():
        name = f"{ruleset}.{key}" if key in (*rules.clocks, "size") else key
        # An empty field follows the presets, but "Another length" asks for one.
        if any(request.form.getlist(name)):
            typed[key] = settings_form.checked(name, rule)
    typed |= {
        option.name: settings_form.posted(f"{ruleset}.{option.name}") for option in rules.options
    }
    return [ruleset, pace, talk, *(f"{key}={text}" for key, text in typed.items() if text)]
