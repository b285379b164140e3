"""A player's mail as the game's GM may read it: without passwords, or other games' business."""

from collections.abc import Iterator, Sequence

from gm.mail.commands import kinds
from gm.mail.commands.passwords import Passwords
from gm.mail.commands.rows import Row

LEFT_OUT = "(a line about a password, an account or another game)"
MOST_LINES = 400
LONGEST_LINE = 2000

_PRIVATE = (
    *(kinds.SignOn, kinds.SetPassword, kinds.Register, kinds.SetAddress, kinds.IAmAlso),
    *(kinds.ForgetAddress, kinds.Create, kinds.Join, kinds.Invite, kinds.TakeOver, kinds.Watch),
)


def of(rows: Sequence[Row], passwords: Passwords) -> Iterator[str]:
    slipped = False  # a password may have gone onto the next line
    for row in rows[:MOST_LINES]:
        garbled = isinstance(row.meaning, kinds.Refused) and bool(row.meaning.keyword)
        private = isinstance(row.meaning, _PRIVATE) or passwords.found_in(row.text)
        if garbled or private or (slipped and " " not in row.plain):
            yield LEFT_OUT
        elif row.text.strip():
            yield row.text.strip()[:LONGEST_LINE]
        slipped = garbled
