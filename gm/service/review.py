"""Results that wait for the GM's release. The phase has not run yet, so nothing can get out."""

from datetime import timedelta
from typing import Any

from gm.games.api import GM, facts_for
from gm.games.dice import Dice
from gm.service import masters, posts, results
from gm.service.judge import Declined
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Clock

CLOSED = "Orders are closed, and the results are with the GM."


def result(sitting: Sitting, clock: Clock, dice: Dice, viewer: str = GM) -> tuple[Any, list[Any]]:
    """The view and facts that a viewer would get if the prompt closed now."""
    step = sitting.rules.close(sitting.state, clock.prompt, dice)
    return sitting.rules.view(step.state, viewer), facts_for(step.events, viewer)


def hold(sitting: Sitting, clock: Clock) -> bool:
    """As a prompt is about to close. False if it need not wait."""
    if not sitting.terms.review or clock.closed_at or results.only_bots_left(sitting):
        return False
    prompt, reviewers = sitting.prompts()[clock.prompt], masters.sighted(sitting)
    if not reviewers or not prompt.needed:
        return False
    clock.review_until = sitting.desk.now + timedelta(seconds=sitting.terms.review)
    clock.remind_at = None
    lead = (
        "No player has seen these results. This is the whole truth, so do not forward it.",
        'Reply "release" to send them out. Until then you can correct orders or edit the board.',
    )
    post = Post(
        kind="notice",
        heading=f"{clock.title} waits for your review",
        lead=lead,
        link=f"/games/{sitting.game.slug}/gm/console/dry-run",
    )
    post = posts.showing(post, "report", *result(sitting, clock, sitting.own_dice()))
    for gm in reviewers:
        masters.look(sitting, gm)
        posts.to_holder(sitting, gm, post)
    return True


def held(sitting: Sitting) -> Clock | None:
    return next((clock for clock in sitting.open_clocks() if clock.review_until), None)


def must_take_orders(sitting: Sitting) -> None:
    if held(sitting):
        raise Declined(f"It is too late for this phase. {CLOSED}")
