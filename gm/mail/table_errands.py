"""Commands about the table itself: votes, pauses, absences, and the GM's proposals."""

from gm.mail.commands import kinds
from gm.service import absences, votes
from gm.service.overrides import acts
from gm.service.sitting import Sitting
from gm.store.tables import Seat

TableCommand = kinds.Vote | kinds.Pause | kinds.Absence | kinds.Verdict


def carry_out(sitting: Sitting, seat: Seat, command: TableCommand) -> str:
    match command:
        case kinds.Pause(on=True):
            return _vote(sitting, seat, kinds.Vote(votes.PAUSE, on=True))
        case kinds.Pause():
            votes.end_pause(sitting, seat)
            return f"You have no vote to {votes.PAUSE}."
        case kinds.Vote():
            return _vote(sitting, seat, command)
        case kinds.Absence(on=True):
            return absences.book(sitting, seat, *absences.days_named(sitting, seat, command.words))
        case kinds.Absence():
            day = absences.days_named(sitting, seat, command.words)[0] if command.words else None
            absences.cancel(sitting, seat, day)
            return "That absence is cancelled."
        case kinds.Verdict():
            return acts.answer(sitting, seat, command.number, command.approves)


def _vote(sitting: Sitting, seat: Seat, vote: kinds.Vote) -> str:
    if not vote.on:
        votes.withdraw(sitting, seat, vote.kind)
        return f"You have no vote to {vote.kind}."
    votes.cast(sitting, seat, vote.kind, vote.powers)
    return f"Your vote to {vote.kind} is cast. Nobody learns of it unless it passes."
