"""How a game is run and who plays it, in words."""

from gm.games.api import Line, Option, Section, Setting
from gm.service.accounts import gms, seat_history, shared_mailbox
from gm.service.clocks import timing
from gm.service.core import wording
from gm.service.core.dates import DAYS
from gm.service.core.durations import days, in_words
from gm.service.core.game_settings import GameSettings
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.core.plans import PRESS_RULES
from gm.service.notify.phase_mail import QUICK_SEASONS
from gm.store.tables import Player


def table_rules(game: LoadedGame, in_brief: bool = False) -> Section:
    """State the house rules or, `in_brief`, the times and what differs from the usual."""
    row, settings = game.row, game.settings
    lengths = [
        f"{kind} {in_words(timing.length_of(game, kind).total_seconds())}"
        for kind in game.rules.clocks
    ]
    hour = "" if settings.hour is None else "at {:02}:{:02}".format(*divmod(settings.hour, 60))
    skip = settings.skip and f"never on {' or '.join(DAYS[day].title() for day in settings.skip)}"
    calendar = ", ".join(str(part) for part in (hour, skip) if part)
    reviewed = settings.review and gms.non_playing(game)
    usual = GameSettings()
    *early_runs, missing = wording.when_it_runs(game)
    usual_misses = (settings.miss, settings.misses) == (usual.miss, usual.misses)
    absence = settings.absence_days
    lines = [
        settings.comment,
        f"{game.rules.title}; {PRESS_RULES[row.press]}{'; anonymous' if row.anonymous else ''}.",
        (board := game.board) and f"The board is {board.title}: {board.summary}",
        wording.time_allowed(game, ", ".join(lengths)),
        calendar and f"Deadlines fall {calendar} ({settings.zone}).",
        row.grace_seconds and f"Grace for the late: {in_words(row.grace_seconds)}.",
        *early_runs,
        not (in_brief and usual_misses) and missing,
        not (in_brief and absence == usual.absence_days)
        and absence
        and f"Each player may book {days(absence)} of absence.",
        not settings.partial and "Press goes to everyone, or to the GM alone.",
        settings.quick_seasons and game.rules.settled_clocks and QUICK_SEASONS,
        settings.dias and "A draw includes everyone in play.",
        reviewed
        and f"Results wait up to {in_words(settings.review)} for the GM to look them over.",
        settings.adopted and "It goes on from a position that the GM has set up.",
        *_shared_seats(game),
        *gms.disclosure(game),
        *shared_mailbox.disclosure(game),
    ]
    options = [
        _option_line(option, row.options[option.name])
        for option in game.rules.options
        if not option.quiet or row.options[option.name] != option.choices[0]
    ]
    if in_brief:
        options = [
            _unusual(option, row.options[option.name])
            for option in game.rules.options
            if row.options[option.name] != option.choices[0]
        ]
    return Section("This game", (*(Line(str(line)) for line in lines if line), *options))


def _unusual(option: Option, value: Setting) -> Line:
    if isinstance(value, bool):
        return Line(f"{'In' if value else 'Not in'} this game: {option.help.rstrip('.')}.")
    return _option_line(option, value)


def _option_line(option: Option, value: Setting) -> Line:
    return Line(f"{option.title}: {option.in_words(value)}", option.help)


def _shared_seats(game: LoadedGame) -> list[str]:
    """Tell of seats that one person has held.

    An anonymous game names none, as the GM may know whose one is.
    """
    return [
        f"One person plays or has played {len(seats)} seats, and has seen the secrets of each"
        + ("." if game.row.anonymous else f": {', '.join(seats)}.")
        for seats in seat_history.shared_seats(game)
    ]


def known_as(player: Player) -> str:
    return f"{player.name} <{player.address}>" if player.name else player.address


def roster(game: LoadedGame, addresses: bool) -> Section:
    lines = []
    for seat in [*game.seats.values(), *game.gms[1:]]:
        player = game.player(seat)
        if player and addresses and (is_gm_seat(seat) or not game.row.anonymous):
            who = known_as(player)
        else:
            who = "a person" if player else "a bot" if seat.bot else "nobody"
        offered = "on offer" if seat.offered else ""
        lines.append(Line(f"{'GM' if is_gm_seat(seat) else seat.name}: {who}", offered))
    # A report of a game of turns may well have a section of its own on the players.
    return Section(wording.phrase(game, "Players"), tuple(lines))
