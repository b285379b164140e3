"""Signing in to the site: a mailed one-time code, and then a proof that a cookie keeps."""

import hmac
import secrets
from datetime import timedelta

from gm.service.accounts import accounts, api_keys
from gm.service.core import addresses
from gm.service.core.context import Declined, Transaction
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.tables import Confirmation, Player

PURPOSE = accounts.SIGN_IN
# As long as the daily limit on codes, so that a pest who uses it up leaves the player live ones.
LIFE = timedelta(days=1)
TOO_MANY = (
    f"No code was mailed: {accounts.MOST_CODES_A_DAY} have been asked for with that address in the"
    " last day, and not used. Any of those still works."
)
MOST_SESSIONS = 50  # of one player. Past it, the oldest ends.


def ask(tx: Transaction, typed: str, then: str) -> None:
    """Mail a code. Nothing that the caller can see depends on whether the address is known."""
    address = accounts.valid_address(tx, typed)
    player = accounts.find(tx, address)
    # It counts toward the typed address, or the limit would tell which addresses share an account.
    request = Confirmation(purpose=PURPOSE, address=address, value=then)
    request.player_id = player.id if player else None
    try:
        code = accounts.issue(tx, request, LIFE)
    except Declined as no:
        raise Declined(TOO_MANY) from no
    how = "Open the link below, or type" if tx.settings.base_url else "Type"
    lead = (
        f"{how} this code on the sign-in page: {code}",
        "It works once, within a day. Do not forward this mail: it opens all your games."
        " If you did not ask for it, do nothing.",
    )
    mail = OutgoingMail(kind="notice", heading="Sign in", lead=lead, link=f"/sign-in/{code}")
    mail_queue.to_address(tx, player.address if player else address, mail)


def spend(tx: Transaction, typed: str) -> tuple[Player, str]:
    """Use up a code. Return the player, enrolled if new, and the page that they were going to."""
    request = accounts.pending(tx, "".join(typed.split()))
    if request and request.purpose == PURPOSE:
        known = tx.db.get(Player, request.player_id) if request.player_id else None
        player = known or accounts.enrol(tx, request.address)
        is_main = addresses.same_account(player.address, request.address)
        if is_main or (known and accounts.has_address(tx, known, request.address)):
            request.used_at = tx.now
            player.failing = ""  # the code arrived
            return player, request.value
    raise Declined("That code is mistyped, used or more than a day old. Ask for a new one.")


def proof(player: Player) -> str:
    """Return the value that a signed-in player's cookie keeps."""
    return mail_queue.code(player.key, "signed in", player.address)


def start_session(tx: Transaction, player: Player) -> str:
    """Note that a browser is signed in, and return the id that its cookie keeps."""
    session_id = secrets.token_urlsafe(9)
    player.sessions = [*_locked_sessions(tx, player), session_id][-MOST_SESSIONS:]
    return session_id


def end_session(tx: Transaction, player: Player, session_id: str) -> None:
    player.sessions = [one for one in _locked_sessions(tx, player) if one != session_id]


def _locked_sessions(tx: Transaction, player: Player) -> list[str]:
    """Read the list under a lock, or a sign-in could put back what a sign-out has just removed."""
    tx.db.flush()
    tx.db.refresh(player, ["sessions"], with_for_update=True)
    return player.sessions


def recognise(tx: Transaction, address: str, shown: str, session_id: str) -> Player | None:
    player = accounts.find(tx, address)
    if player is None or session_id not in player.sessions:
        return None
    return player if hmac.compare_digest(proof(player), shown) else None


def sign_out_everywhere(tx: Transaction, player: Player) -> None:
    api_keys.revoke_all(tx, player)
    accounts.end_sessions(tx, player)
    accounts.new_key(player)
