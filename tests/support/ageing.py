"""Making a judge old at little cost: long games played without mail, and rows copied in bulk."""

import itertools
from datetime import timedelta

from sqlalchemy import insert, select, update

from gm.games.api import GM
from gm.service.core.loaded_game import LoadedGame
from gm.service.running import steps
from gm.store.tables import Row

TABLES = Row.metadata.tables
_numbers = itertools.count()


def play_on(club, until, name="lantern", orders=None):
    """Close prompts until `until(game)`. `orders(game, seat)` gives a seat's lines for each."""
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, name)
        while game.prompts() and not until(game):
            clock = game.clock_for(None)
            for seat in game.prompts()[clock.prompt].asked if orders else ():
                accepted = game.rules.check(game.view(seat), orders(game, seat)).accepted
                if accepted and not clock.closed_at:
                    step = game.rules.submit(game.state, seat, accepted, game.dice)
                    steps.apply(game, step, kind="orders", seat=seat, orders=accepted)
            if not clock.closed_at:
                step = game.rules.close(game.state, clock.prompt, game.dice)
                steps.apply(game, step, kind="close", prompt=clock.prompt)
        game.row.published = game.row.head
        for seat in game.seats.values():
            seat.reported = game.row.head
    club.work()


def year(number):
    return lambda game: int(game.clock_for(None).prompt[1:-1]) >= number


def turn(number):
    return lambda game: game.state.table.turn >= number


def _rows(connection, name, **where):
    table = TABLES[name]
    found = select(table).filter_by(**where).order_by(*table.primary_key)
    return [dict(row) for row in connection.execute(found).mappings()]


def _insert(connection, name, rows):
    """Returns the new ids."""
    table = TABLES[name]
    fresh = [{key: value for key, value in row.items() if key != "id"} for row in rows]
    query = insert(table).returning(table.c.id, sort_by_parameter_order=True)
    return list(connection.scalars(query, fresh)) if rows else []


def copy_game(club, count, name="lantern", keep=(GM,), **changed):
    """Copy a game's present. The holders of the seats in `keep` are in each copy, among strangers.

    Returns the names of the copies.
    """
    names = [f"{name}-{next(_numbers):05}" for _ in range(count)]
    with club.context.engine.begin() as connection:
        [game] = _rows(connection, "game", slug=name)
        ids = _insert(connection, "game", [game | {"name": n, "slug": n} | changed for n in names])
        seats = _rows(connection, "seat", game_id=game["id"])
        people = {(game_id, None): None for game_id in ids}
        for seat in filter(lambda seat: seat["player_id"], seats):
            [player] = _rows(connection, "player", id=seat["player_id"])
            others = [player | {"address": f"{n}.{player['address']}"} for n in names]
            kept = seat["name"] in keep
            new = [player["id"]] * count if kept else _insert(connection, "player", others)
            people |= {(copy, player["id"]): one for copy, one in zip(ids, new, strict=True)}
        last = {"position": game["head"]}
        for table in ("seat", "tenure", "clock", "journal", "snapshot"):
            where = last if table in ("journal", "snapshot") else {}
            rows = _rows(connection, table, game_id=game["id"], **where)
            copies = [row | {"game_id": copy} for copy in ids for row in rows]
            for row in filter(lambda row: "player_id" in row, copies):
                row["player_id"] = people[row["game_id"], row["player_id"]]
            _insert(connection, table, copies)
    return names


def leave_mail_unsent(club, failure=""):
    """Queue one mail for every seat of every game, due in an hour."""
    with club.context.engine.begin() as connection:
        mail = _rows(connection, "outbox", id=1)[0]
        mail |= {"sent_at": None, "due_at": club.time + timedelta(hours=1), "failure": failure}
        copies = [
            mail | {"game_id": seat["game_id"], "seat_id": seat["id"], "message_id": _unique()}
            for seat in _rows(connection, "seat")
        ]
        _insert(connection, "outbox", copies)


def add_press(club, count, sender="Italy", to=("France",), name="lantern", **changed):
    """Add last month's messages, numbered from 0. Returns their handles."""
    with club.context.engine.begin() as connection:
        [game] = _rows(connection, "game", slug=name)
        message = {"game_id": game["id"], "sender": sender, "recipients": list(to)}
        message |= {"broadcast": False, "grey": False, "blind": False, "prompt": "S1901M"}
        message |= {"sent_at": club.time - timedelta(days=30)} | changed
        words = "Shall we keep Piedmont empty this year? I will turn east if you turn north. " * 3
        rows = [
            message | {"text": f"Letter {number}. {words}", "handle": _unique()}
            for number in range(count)
        ]
        _insert(connection, "press", rows)
    return [row["handle"] for row in rows]


def add_past(club, table, count, **where):
    """Put copies of a table's rows before all others, a year back."""
    with club.context.engine.begin() as connection:
        models, copies = itertools.cycle(_rows(connection, table, **where)), []
        for _ in range(count):
            row, earlier = next(models), -next(_numbers) - 1
            copy = {key: _aged(table, key, value, earlier) for key, value in row.items()}
            copies.append(copy)
        connection.execute(insert(TABLES[table]), copies)


def _aged(table, key, value, earlier):
    if value is not None and key.endswith("_at"):
        return value - timedelta(days=365)
    if key == "id" or (key.endswith("position") and value is not None):
        return earlier
    column = TABLES[table].c[key]
    return _unique() if column.unique or column.primary_key or key == "prompt" else value


def change(club, table, values, **where):
    with club.context.engine.begin() as connection:
        connection.execute(update(TABLES[table]).filter_by(**where).values(values))


def _unique():
    return f"copy{next(_numbers)}"
