"""One reminder in a phase, to those who still owe something."""

from gm.service import accounts, posts, readiness, receipts
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Clock


def send(sitting: Sitting, clock: Clock) -> None:
    prompt = sitting.prompts()[clock.prompt]
    for seat in sitting.players():
        player = sitting.player(seat)
        owes = sitting.rules.unordered(sitting.view(seat.name)) or seat.name not in clock.heard
        owes = owes or clock.said.get(seat.name) == readiness.UNSURE
        silent = seat.name in prompt.asked and owes and not readiness.is_ready(prompt, clock, seat)
        if player and (seat.held or (player.reminders and silent)):
            post = Post(
                kind="reminder",
                heading="The deadline is near",
                sections=receipts.standing(sitting, seat),
                closing=('Reply "stop reminders" to get no more of these.',) * (not seat.held),
                unsubscribe="" if seat.held else accounts.unsubscribe_code(player),
            )
            posts.to_seat(sitting, seat, post)
