"""The mails that tell each seat what happened. What happens in one commit goes in one mail."""

from collections.abc import Sequence
from functools import cache, partial

from msgspec.structs import replace
from sqlmodel import col

from gm.games.api import GM, PUBLIC, Line, Section, facts_for
from gm.games.replay import sha256
from gm.service import (
    bulletins,
    logbook,
    posts,
    readiness,
    reports,
    tenures,
    watching,
    wording,
)
from gm.service.house_rules import roster, table_rules
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Clock, Seat

HOW_TO_MEND = 'If anything goes wrong, you can mend it. Reply "get gm" for the GM\'s guide.'
ADOPTED = "It starts paused, so that everyone can check the position. The GM then resumes it."


def how_to_be_ready(sitting: Sitting, seat: Seat) -> tuple[str, ...]:
    clock = sitting.clock_for(seat)
    prompt = sitting.prompts().get(clock.prompt)
    if prompt is None or seat not in sitting.in_play() or sitting.rules.acts_at_once:
        return ()
    if seat.disorder:
        return ("Your seat is in civil disorder and on offer. Send any order to take it back.",)
    idle = ("You have nothing to order in this phase.",) * (seat.name not in prompt.asked)
    if seat.name not in prompt.needed or readiness.is_ready(prompt, clock, seat):
        return idle
    if idle or not prompt.awaited:
        return (*idle, 'The phase runs early only when everyone has answered "ready".')
    return ()


def fairness(sitting: Sitting) -> str:
    return (
        f"The dice come from a secret seed whose SHA-256 is"
        f" {sha256(sitting.seed)}. The seed is mailed at the end."
        " The game's record keeps every order, ballots and standing orders included,"
        " and goes to every player at the end. It never shows press or addresses."
    )


def send_start(sitting: Sitting) -> None:
    sitting.take_news()  # the first report has it all
    order = wording.how_to_order(sitting)
    for seat in sitting.seats.values():
        role = "are the GM" if seat.name == GM else f"play {seat.name}"
        how = (HOW_TO_MEND,) if seat.name == GM else (order, *how_to_be_ready(sitting, seat))
        paused = (ADOPTED,) * sitting.terms.adopted
        post = Post(
            kind="start",
            heading=sitting.rules.title,
            lead=(f"{sitting.game.name} has begun, and you {role}.", *paused, *how),
            sections=(table_rules(sitting), roster(sitting, addresses=True)),
            closing=(fairness(sitting),),
            calendar=True,
        )
        reports.send(sitting, seat, post)


def send_news(sitting: Sitting, opened: Sequence[Clock] = ()) -> None:
    """Results for those whom the newly opened prompts notify, and a notice for any others."""
    news, prompts = sitting.take_news(), sitting.prompts()
    if not prompts:
        return _send_ending(sitting, news.words_for(PUBLIC))
    if sitting.rules.acts_at_once:
        return bulletins.send(sitting, news)
    notified = {name for clock in opened for name in prompts[clock.prompt].notified}
    last_put = max((c.renewed_position or c.opened_position for c in opened), default=0)
    unattended, closed_since = only_bots_left(sitting), cache(partial(_closed_since, sitting))
    for seat in sitting.seats.values():
        if seat.player_id is None or (unattended and only_bots_left(sitting, at=seat.reported)):
            continue
        words, warnings = news.words_for(seat.name), tuple(news.warnings.get(seat.name, ()))
        closed = closed_since(seat.reported) if seat.name in notified else ()
        if closed:
            warnings += _lapsed_orders(sitting, seat)
        if closed and (words or warnings or seat.untold or not _spared(sitting, seat)):
            lead = (*words, *how_to_be_ready(sitting, seat))
            reports.send(sitting, seat, _results(closed, lead, warnings))
        elif closed:
            seat.reported = sitting.game.head
        elif (facts := facts_for(news.urgent, seat.name) * (seat.name != GM)) or words or warnings:
            lead = (*reports.untold(seat), *words)
            post = Post(kind="notice", heading=news.heading, warnings=warnings, lead=lead)
            if facts or seat.name in notified:
                post = posts.showing(post, "news", sitting.view(seat.name), facts)
            posts.to_seat(sitting, seat, post)
        elif seat.name in notified and seat.reported < last_put:
            reports.send(sitting, seat, Post(kind="notice", heading=sitting.clock_for(seat).title))
    if opened and not unattended and (closed := closed_since(sitting.game.published)):
        watching.send(sitting, _results(closed, news.words_for(PUBLIC)))
    return None


def send_notices(sitting: Sitting) -> None:
    """For news that may come after the end, and must not send the final results again."""
    if sitting.prompts():
        return send_news(sitting)
    news = sitting.take_news()
    for seat in sitting.seats.values():
        if words := news.words_for(seat.name):
            posts.to_seat(sitting, seat, Post(kind="notice", heading=news.heading, lead=words))
    return None


def _closed_since(sitting: Sitting, position: int) -> Sequence[Clock]:
    return sitting.clocks(col(Clock.closed_position) > position)


def _results(
    closed: Sequence[Clock], lead: tuple[str, ...], warnings: tuple[str, ...] = ()
) -> Post:
    first, last = closed[0], closed[-1]
    heading = f"Results of {first.title}{f', through {last.title}' * (last is not first)}"
    return Post(kind="results", heading=heading, phase=first.prompt, lead=lead, warnings=warnings)


def _send_ending(sitting: Sitting, words: tuple[str, ...]) -> None:
    proof = (
        f"The seed was {sitting.game.seed}. Its SHA-256 was in the first mail."
        f"{f' Since it was reopened, the seed was {sitting.seed}.' * bool(sitting.game.reseed)}"
        f" The journal's hash chain ends in {sitting.chain_head()}."
        ' "fogpost verify" replays the record that players get with this mail.'
    )
    last, at_once = sitting.clocks()[-1], sitting.rules.acts_at_once
    record = {f"{sitting.game.slug}-record.json": sitting.final_record()}
    attendance = Section("Who played", tuple(map(Line, tenures.who_played(sitting))))

    log = logbook.section(sitting)

    def final(since: int) -> Post:
        return Post(
            kind="results",
            heading="Final results",
            phase=[*(() if at_once else _closed_since(sitting, since)), last][0].prompt,
            lead=words,
            sections=tuple(section for section in (attendance, log) if section.lines),
            closing=(proof,),
        )

    for seat in sitting.seats.values():
        # A seat that was sent nothing while others played on needs only the last phase.
        if seat.name == GM or only_bots_left(sitting, at=seat.reported):
            seat.reported = max(seat.reported, last.opened_position)
        reports.send(sitting, seat, replace(final(seat.reported), files=record))
    sitting.game.published = max(sitting.game.published, last.opened_position)
    watching.send(sitting, final(sitting.game.published))


def only_bots_left(sitting: Sitting, at: int | None = None) -> bool:
    """They play to the end in moments, and one last mail is enough."""
    return all(seat.bot for seat in sitting.in_play(sitting.state_at(at) if at else None))


def _spared(sitting: Sitting, seat: Seat) -> bool:
    """`always ready when idle` spares a seat a mail with nothing to read and nothing to do."""
    if not seat.ready_when_idle or any(seat.name in p.asked for p in sitting.prompts().values()):
        return False
    then = sitting.rules.view(sitting.state_at(seat.reported), seat.name)
    same = sitting.rules.same_board(then, sitting.view(seat.name))
    return same and not sitting.facts(seat.name, seat.reported, sitting.game.head)


def _lapsed_orders(sitting: Sitting, seat: Seat) -> tuple[str, ...]:
    """Drop the orders sent ahead for a phase that was skipped, and say so."""
    told = []
    now = min((sitting.rules.rank(prompt) or 0 for prompt in sitting.prompts()), default=0)
    for prompt, batches in seat.ahead.items():
        if (sitting.rules.rank(prompt) or 0) < now:
            lines = "; ".join(line for lines in batches for line in lines)
            told.append(f"{prompt} was not held, so your orders for it were not needed: {lines}.")
            seat.ahead = {later: sent for later, sent in seat.ahead.items() if later != prompt}
    return tuple(told)
