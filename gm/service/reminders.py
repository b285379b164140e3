"""One reminder in a phase, to those who still owe something."""

from gm.service import posts, readiness, receipts, reports
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Clock


def send(sitting: Sitting, clock: Clock) -> None:
    prompt = sitting.prompts()[clock.prompt]
    for seat in sitting.players():
        player = sitting.player(seat)
        owes = sitting.rules.unordered(sitting.view(seat.name)) or seat.name not in clock.heard
        owes = owes or clock.said.get(seat.name) == readiness.UNSURE
        owes = owes or sitting.rules.acts_at_once  # until its turn is over
        held = seat.held and not sitting.rules.acts_at_once
        silent = seat.name in prompt.asked and owes and not readiness.is_ready(prompt, clock, seat)
        if player and (held or (player.reminders and silent)):
            post = Post(
                kind="reminder",
                heading="The deadline is near",
                sections=receipts.standing(sitting, seat),
                closing=('Reply "stop reminders" to get no more of these.',) * (not held),
                unsubscribe="" if held else player.unsubscribe_code,
            )
            if sitting.rules.acts_at_once:  # so that it can be answered without the turn's mail
                post = reports.attach(sitting, seat, post)
            posts.to_seat(sitting, seat, post)
