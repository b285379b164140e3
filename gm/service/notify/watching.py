"""Spectators who get a game's public results by mail, and GMs who get the true ones."""

from msgspec.structs import replace
from sqlalchemy import bindparam
from sqlmodel import select

from gm.games.api import GM, PUBLIC, Section
from gm.service.accounts import gms
from gm.service.core import access
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import audit_log
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.queries import Query
from gm.store.tables import Player, Seat, Watcher

_READERS = Query(select(Player, Watcher).join(Watcher).where(Watcher.game_id == bindparam("game")))


def watcher(game: LoadedGame, player: Player) -> Watcher | None:
    mine = (Watcher.game_id == game.row.id, Watcher.player_id == player.id)
    return game.db.exec(select(Watcher).where(*mine)).first()


def watch(game: LoadedGame, player: Player, on: bool) -> None:
    found = watcher(game, player)
    if on and not found:
        code = mail_queue.random_code()
        game.db.add(Watcher(game_id=game.row.id, player_id=player.id, code=code))
    elif found and not on:
        game.db.delete(found)


def gets_true_results(game: LoadedGame, gm: Seat) -> bool:
    found = watcher(game, game.db.get_one(Player, gm.player_id))
    return found is not None and found.as_gm


def set_true_results(game: LoadedGame, gm: Seat, on: bool) -> str:
    """Start or stop mailing a GM the true results, and return what to tell them."""
    player = game.db.get_one(Player, gm.player_id)
    if on:
        gms.record_look(game, gm)
    watch(game, player, on)
    if not on:
        return f"You no longer get the results of {game.row.name}."
    if found := watcher(game, player):
        found.as_gm = True
    return f"You now get the results of {game.row.name}, with the whole truth."


def _without_reasons(section: Section) -> Section:
    lines = (replace(line, text=audit_log.without_reason(line.text)) for line in section.lines)
    return replace(section, lines=tuple(lines))


def send(game: LoadedGame, mail: OutgoingMail) -> None:
    """Mail the results to those who watch the game."""
    row = game.row
    since, row.published = row.published, row.head
    readers = _READERS.all(game.db, game=row.id)
    if not readers:
        return
    public = _for_spectators(game, mail, since)
    for player, subscription in readers:
        gm = game.gm_seat(player) if subscription.as_gm else None
        own = _for_gm(game, mail, since) if gm and not gms.is_also_player(game, gm) else public
        own = replace(own, timezone=player.timezone, unsubscribe=subscription.code)
        mail_queue.to_address(game.tx, player.address, own, row)


def _for_spectators(game: LoadedGame, mail: OutgoingMail, since: int) -> OutgoingMail:
    """Add the public report, and take out the GM's reasons."""
    row, key = game.row, access.link_key(game.row)
    stop = f'You are a spectator. To stop these mails, send "unwatch {row.name}".'
    mail = replace(
        mail_queue.with_view(
            mail, "report", game.view(PUBLIC), game.facts(PUBLIC, since, row.head)
        ),
        lead=tuple(map(audit_log.without_reason, mail.lead)),
        sections=tuple(map(_without_reasons, mail.sections)),
        closing=(*mail.closing, stop),
        link=f"/games/{row.slug}?key={key}" if key else "",
    )
    return mail_queue.with_game_details(game, mail, None)


def _for_gm(game: LoadedGame, mail: OutgoingMail, since: int) -> OutgoingMail:
    row = game.row
    stop = f'You get this as the GM. To stop these mails, send "unwatch {row.name}".'
    mail = replace(
        mail_queue.with_view(mail, "report", game.view(GM), game.facts(GM, since, row.head)),
        warnings=("This is the whole truth, so do not forward it.",) if game.prompts() else (),
        closing=(*mail.closing, stop),
        link=f"/games/{row.slug}/gm/console/results",
    )
    return mail_queue.with_game_details(game, mail, None)
