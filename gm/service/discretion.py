"""What press must not carry: keys to a seat, pasted results, or an unnamed writer's name."""

import re

from gm.service import accounts
from gm.service.judge import Declined
from gm.service.posts import CODE_LENGTH
from gm.service.sitting import Sitting
from gm.store.tables import ReplyToken, Seat

# Each try costs a password hash.
MOST_PASSWORD_TRIES = 4

_CODE = re.compile(rf"(?<![a-z2-7])[a-z2-7]{{{CODE_LENGTH}}}(?![a-z2-7])", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.+=%'-])[\w.+=%'-]{1,100}(?:@|%40)[\w-]+(?:\.[\w-]+)+")
_RESULTS = re.compile(r"(?m)^\W{0,9}(?:Your position|Previous orders|Order template):\W{0,5}$")
_SIGNED = re.compile(r"(?i)^--\s*$|\+\d[\d ()-]{8,}|\w['’]s (?:i?phone|ipad|galaxy)")


def vetted(
    sitting: Sitting, seat: Seat, text: str, unnamed: bool, signature: str, longest: int
) -> str:
    """Tokens and addresses are taken out. For the rest its writer has to be asked."""

    def hidden(found: re.Match[str]) -> str:
        code = found[0].lower()
        secret = sitting.db.get(ReplyToken, code) or accounts.pending(sitting.desk, code)
        return "[token removed]" if secret else found[0]

    text = text.replace("\0", "").strip()
    if len(text) > longest:
        return text
    if _RESULTS.search(text):
        raise Declined("This press was not sent: it holds part of a result. Use your own words.")
    if _holds_password(sitting, seat, text):
        raise Declined("This press was not sent: it holds your password.")
    text = _CODE.sub(hidden, text)
    if not unnamed:
        return text
    text = _ADDRESS.sub("[address removed]", text)
    if line := _signed_line(sitting, seat, text, signature):
        raise Declined(f'This press was not sent: "{line[:60]}" could show who you are.')
    return text


def _holds_password(sitting: Sitting, seat: Seat, text: str) -> bool:
    """Where one would stand: after the game's name, or alone on a line."""
    words = re.findall(rf"(?i){re.escape(sitting.game.name)} +(\S+)", text)
    words += re.findall(r"(?m)^[ \t]*(\S+)[ \t]*$", text)
    likely = [word for word in dict.fromkeys(words) if len(word) >= accounts.SHORTEST_PASSWORD]
    return any(accounts.knows_password(seat, word) for word in likely[:MOST_PASSWORD_TRIES])


def _signed_line(sitting: Sitting, seat: Seat, text: str, signature: str) -> str:
    player = sitting.player(seat)
    known = [signature, player.name, player.address.partition("@")[0]] if player else [signature]
    seats = {name.lower() for name in sitting.seats}
    names = [
        [word for word in _words(name) if len(word) > 2 and word not in seats] for name in known
    ]
    parts = {word for name in names for word in name}
    for line in text.splitlines():
        words = _words(line)
        in_full = any(len(name) > 1 and set(name) <= set(words) for name in names)
        if in_full or _SIGNED.search(line) or (len(words) <= 3 and parts.intersection(words)):
            return line.strip()
    return ""


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())
