"""Every check. python -m tests.games.conformance.checks GAMES [RULESET]... runs more games."""

import sys

from gm.games import registry
from tests.games.conformance import duties, leaks, slips
from tests.games.conformance.course import Course

CHECKS = (
    duties.all_can_be_stored,
    duties.no_state_is_changed,
    duties.it_replays,
    duties.prompt_ids_are_not_reused,
    duties.every_deadline_has_a_default,
    duties.legal_orders_are_accepted,
    duties.positions_are_accepted,
    leaks.secrets_are_kept,
    slips.bad_lines_are_refused,
    slips.edits_are_made_or_refused,
)


def main(games, *names):
    failed = False
    for name in names or registry.names():
        for number in range(int(games)):
            course = Course(registry.load(name), number)
            for check in CHECKS:
                try:
                    check(course)
                except Exception as error:
                    failed = True
                    print(f"{name}, game {number}, {check.__name__}: {error!r:.600}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
