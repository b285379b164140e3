"""Spectators who get a game's public results by mail."""

from msgspec.structs import replace
from sqlalchemy import bindparam
from sqlmodel import select

from gm.games.api import PUBLIC, Section
from gm.service.core import access
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import audit_log
from gm.service.queues import mail_queue
from gm.store.queries import Query
from gm.store.tables import Player, Watcher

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


def _without_reasons(section: Section) -> Section:
    lines = (replace(line, text=audit_log.without_reason(line.text)) for line in section.lines)
    return replace(section, lines=tuple(lines))


def send(game: LoadedGame, mail: mail_queue.OutgoingMail) -> None:
    """Mail the public report to the game's spectators, without the GM's reasons."""
    row = game.row
    since, row.published = row.published, row.head
    readers = _READERS.all(game.db, game=row.id)
    if not readers:
        return
    facts = game.facts(PUBLIC, since, row.head)
    mail = mail_queue.with_view(mail, "report", game.view(PUBLIC), facts)
    stop = f'You are a spectator. To stop these mails, send "unwatch {row.name}".'
    key = access.link_key(row)
    mail = replace(
        mail,
        lead=tuple(map(audit_log.without_reason, mail.lead)),
        sections=tuple(map(_without_reasons, mail.sections)),
        closing=(*mail.closing, stop),
        link=f"/games/{row.slug}?key={key}" if key else "",
    )
    mail = mail_queue.with_game_details(game, mail, None)
    for player, subscription in readers:
        own = replace(mail, timezone=player.timezone, unsubscribe=subscription.code)
        mail_queue.to_address(game.tx, player.address, own, row)
