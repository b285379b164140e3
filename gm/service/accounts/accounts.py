"""Players, their addresses and passwords. A change counts once a mailed code comes back."""

import secrets
from datetime import timedelta
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, delete, func, select

from gm.games.replay import sha256
from gm.service.accounts import passwords, seat_history
from gm.service.core import addresses, settings
from gm.service.core.context import Declined, Transaction
from gm.service.queues import mail_queue
from gm.store.queries import Query
from gm.store.tables import Alias, Confirmation, Player, Seat, Watcher

CODE_LIFE = timedelta(days=3)
MOST_CODES_A_DAY = 10
SHORTEST_PASSWORD = 6
NAMES = "names"  # the lock of whoever takes a new address, or a name for a game

# What a code confirms. A new address is agreed from the old one, and then shown to work.
REGISTER, PASSWORD, SIGN_IN = "register", "password", "sign in"
NEXT_STEP = {"allow address": "address", "allow alias": "alias"}

_BY_ADDRESS = Query(select(Player).where(Player.address == bindparam("address")))
_BY_ALIAS = Query(select(Player).join(Alias).where(Alias.address == bindparam("address")))


def plain_address(tx: Transaction, typed: str) -> str:
    """Check an address's form and lower its case. It may be unreachable, as an old export's may."""
    address = typed.strip().lower()
    if len(address) > 254 or not settings.ADDRESS.fullmatch(address):
        raise Declined(f"{typed!r} is not a plain mail address, such as ann@example.org.")
    if address == tx.settings.address:
        raise Declined(f"{address} is the judge's own address. Give another one to play from.")
    return address


def valid_address(tx: Transaction, typed: str) -> str:
    """Check a typed address, and refuse one that no mail can reach unless it is registered."""
    address = plain_address(tx, typed)
    why = addresses.why_impossible(address, tx.settings.domain)
    if why and _registered(tx, address) is None:
        raise Declined(f"No mail can reach {address}: {why}.")
    return address


def _registered(tx: Transaction, address: str) -> Player | None:
    return _BY_ADDRESS.first(tx.db, address=address) or _BY_ALIAS.first(tx.db, address=address)


def _account(tx: Transaction, address: str) -> str:
    """Return an address's account. Every sub-address of the judge's mailbox is its owner's."""
    account, mailbox = addresses.account(address), addresses.without_tag(tx.settings.address)
    return mailbox if addresses.without_tag(account) == mailbox else account


def _spells(column: Any, account: str) -> Any:
    """A condition that every spelling of an account meets, and few other addresses do."""
    name = account.partition("@")[0].replace(".", "")
    return func.replace(column, ".", "").startswith(name, autoescape=True)


def find(tx: Transaction, address: str) -> Player | None:
    """The player who has registered this address or else, first, another spelling of it."""
    if player := _registered(tx, address):
        return player
    account = _account(tx, address)
    if account.partition("@")[2] not in (*addresses.GMAIL, tx.settings.domain):
        return None
    main = select(Player.id, Player.address).where(_spells(Player.address, account))
    other = select(Alias.player_id, Alias.address).where(_spells(Alias.address, account))
    near = [*tx.db.exec(main), *tx.db.exec(other)]
    found = [player_id for player_id, known in near if _account(tx, known) == account]
    return tx.db.get(Player, min(found)) if found else None


def has_address(tx: Transaction, player: Player, address: str) -> bool:
    """Whether the player has any spelling of an address. In old databases two players may."""
    if address == player.address:
        return True
    theirs = (player.address, *aliases(tx, player))
    return _account(tx, address) in {_account(tx, known) for known in theirs}


def enrol(tx: Transaction, typed: str) -> Player:
    """Return the player with this address, creating one if there is none."""
    address = valid_address(tx, typed)
    if known := find(tx, address):
        return known
    tx.lock(NAMES)
    if (player := find(tx, address)) is None:
        player = Player(address=address, key="")
        new_key(player)
        tx.db.add(player)
        tx.db.flush()
    return player


def new_key(player: Player) -> None:
    player.key = secrets.token_hex(32)
    player.unsubscribe_code = mail_queue.code(player.key, "unsubscribe")
    player.calendar_code = mail_queue.code(player.key, "calendar")


def end_sessions(tx: Transaction, player: Player) -> None:
    """Sign every browser out, and void the sign-in codes that have been mailed."""
    player.sessions = []
    theirs = (col(Confirmation.player_id) == player.id, col(Confirmation.purpose) == SIGN_IN)
    tx.db.exec(delete(Confirmation).where(*theirs))


def aliases(tx: Transaction, player: Player) -> list[str]:
    return sorted(tx.db.exec(select(Alias.address).where(Alias.player_id == player.id)))


def drop_alias(tx: Transaction, player: Player, address: str) -> str:
    theirs = tx.db.exec(select(Alias).where(Alias.player_id == player.id))
    named = [alias for alias in theirs if addresses.same_account(alias.address, address)]
    if not named:
        raise Declined(f"{address[:80]} is not one of your other addresses.")
    seat_history.remember(tx, player)
    for alias in named:
        tx.db.delete(alias)
    return f"{address} no longer acts for you."


def hashed_password(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise Declined(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return passwords.hashed(password)


def knows_password(seat: Seat, password: str) -> bool:
    return passwords.matches(seat.password, password)


def unsubscribe(tx: Transaction, code: str) -> bool:
    if watcher := tx.db.exec(select(Watcher).where(Watcher.code == code)).first():
        tx.db.delete(watcher)
        return True
    if player := tx.db.exec(select(Player).where(Player.unsubscribe_code == code)).first():
        player.reminders = False
    return player is not None


# One-time codes


def _hashed(code: str) -> str:
    return sha256(code.lower())


def issue(tx: Transaction, pending: Confirmation, life: timedelta = CODE_LIFE) -> str:
    """Store a confirmation, and return the code that spends it."""
    account = _account(tx, pending.address)
    tx.lock(f"codes to {account}")
    is_gmail = account.partition("@")[2] in addresses.GMAIL
    today = (
        _spells(Confirmation.address, account)
        if is_gmail
        else Confirmation.address == pending.address,
        Confirmation.purpose == pending.purpose,
        Confirmation.created_at > tx.now - timedelta(days=1),
        col(Confirmation.used_at).is_(None),
    )
    near = tx.db.exec(select(Confirmation.address).where(*today))
    if sum(_account(tx, address) == account for address in near) >= MOST_CODES_A_DAY:
        raise Declined("Too many unused codes have gone to that address today. Try tomorrow.")
    code = mail_queue.random_code()
    pending.code_hash = _hashed(code)
    pending.created_at, pending.expires_at = tx.now, tx.now + life
    tx.db.add(pending)
    return code


def pending(tx: Transaction, code: str) -> Confirmation | None:
    """Return what a code would confirm, or None if it is unknown, spent or too old."""
    query = select(Confirmation).where(Confirmation.code_hash == _hashed(code))
    locked = query.with_for_update().execution_options(populate_existing=True)
    found = tx.db.exec(locked if tx.writer else query).first()
    return found if found and not found.used_at and tx.now < found.expires_at else None


def is_pending(tx: Transaction, code: str) -> bool:
    unspent = (Confirmation.code_hash == _hashed(code), col(Confirmation.used_at).is_(None))
    live = Confirmation.expires_at > tx.now
    return tx.db.exec(select(Confirmation.id).where(*unspent, live)).first() is not None


def ask(tx: Transaction, request: Confirmation, question: str) -> None:
    """Mail a question, with the code that confirms the request."""
    code = issue(tx, request)
    lead = (
        question,
        f'To agree, reply with the line "confirm {code}" within three days.'
        " If you did not ask for this, do nothing, and nothing will change.",
    )
    mail = mail_queue.OutgoingMail(kind="notice", heading="Please confirm", lead=lead, token=code)
    mail_queue.to_address(tx, request.address, mail)


def register(tx: Transaction, typed: str, name: str) -> None:
    address, name = valid_address(tx, typed), " ".join(name.split())[:80]
    request = Confirmation(purpose=REGISTER, address=address, value=name)
    ask(tx, request, f"Somebody asked to register {address} with this judge.")


def ask_address(tx: Transaction, player: Player, typed: str, only_alias: bool) -> str:
    """Mail the first code of a change of address, and say where it has gone."""
    address = valid_address(tx, typed)
    is_theirs = has_address(tx, player, address)
    if address == player.address or (only_alias and is_theirs):
        raise Declined(f"{address} is yours already.")
    if is_theirs and player.failing:  # the old address agreed to this one while it worked
        request = Confirmation(purpose="address", address=address, player_id=player.id)
        ask(tx, request, f"Somebody asked for {address} to get all your game mail from now on.")
        return f"A code has gone to {address}."
    purpose = "allow alias" if only_alias else "allow address"
    what = "to act for you as well" if only_alias else "to get all your game mail from now on"
    request = Confirmation(
        purpose=purpose, address=player.address, player_id=player.id, value=address
    )
    ask(tx, request, f"Somebody asked for {address} {what}.")
    return f"A code has gone to {player.address}."


def ask_password(tx: Transaction, player: Player, seat: Seat, password: str, game: str) -> None:
    request = Confirmation(
        purpose=PASSWORD,
        address=player.address,
        player_id=player.id,
        seat_id=seat.id,
        value=hashed_password(password),
    )
    ask(tx, request, f"Somebody asked to set the password of {seat.name} in {game}.")


def confirm(tx: Transaction, request: Confirmation) -> str:
    """Make the change, and say what was done."""
    if request.purpose == REGISTER:
        player = enrol(tx, request.address)
        player.name = request.value or player.name
        done = f"{request.address} is registered. A GM can now give you a seat."
    elif request.purpose == PASSWORD:
        tx.db.get_one(Seat, request.seat_id).password = request.value
        end_sessions(tx, tx.db.get_one(Player, request.player_id))
        done = (
            "The password is set. With SIGNON, it works from any address."
            " Any browser that was signed in to the site is now signed out."
        )
    elif request.purpose in NEXT_STEP:
        then = Confirmation(
            purpose=NEXT_STEP[request.purpose], address=request.value, player_id=request.player_id
        )
        ask(tx, then, "A player asked to use this address with this judge.")
        done = f"One step is left: answer the mail that has gone to {request.value}."
    elif request.purpose in NEXT_STEP.values():
        done = _add_address(tx, request)
    else:
        raise Declined("That code is for signing in to the site, not for mail.")
    note_use(tx, request)
    return done


def note_use(tx: Transaction, request: Confirmation) -> None:
    """Spend a code. That it came back shows that mail to its address arrives."""
    request.used_at = tx.now
    if player := _BY_ADDRESS.first(tx.db, address=request.address):
        player.failing = ""


def _add_address(tx: Transaction, request: Confirmation) -> str:
    player, address = tx.db.get_one(Player, request.player_id), request.address
    tx.lock(NAMES)
    _must_be_free(tx, player, address)
    if request.purpose == "alias":
        if _registered(tx, address) is None:
            tx.db.add(Alias(address=address, player_id=player.id))
        return f"Mail from {address} now acts for you too."
    request.used_at = tx.now
    move(tx, player, address)
    return f"Your game mail now goes to {address}, and the old address no longer acts for you."


def _must_be_free(tx: Transaction, player: Player, address: str) -> None:
    if find(tx, address) not in (None, player):
        raise Declined(
            f"{address} has an account of its own. Delete that one, or ask the host to merge them."
        )


def move(tx: Transaction, player: Player, address: str) -> None:
    """Give an account a new main address. No browser or code of the old one works afterwards."""
    tx.lock(NAMES)
    _must_be_free(tx, player, address)
    seat_history.remember(tx, player)
    tx.db.exec(delete(Alias).where(col(Alias.address) == address))
    unused = (col(Confirmation.player_id) == player.id, col(Confirmation.used_at).is_(None))
    tx.db.exec(delete(Confirmation).where(*unused))
    player.address, player.failing, player.sessions = address, "", []
