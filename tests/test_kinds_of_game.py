"""Few files choose between filed orders and orders that act at once. The rest ask them."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
MAY_CHOOSE = {
    "gm/service/play/orders.py": "phase_orders or turn_orders",
    "gm/service/play/submit.py": "what surrounds a submission",
    "gm/service/notify/results.py": "phase_mail or turn_mail",
    "gm/service/core/wording.py": "sentences that differ",
    "gm/service/clocks/readiness.py": "clock rules",
    "gm/service/clocks/timing.py": "clock rules",
    "gm/service/history/timeline.py": "how the past is told",
    "gm/service/history/sandbox.py": "how a trial is played",
    "gm/service/admin/overrides/board.py": "orders that a GM gives for a seat",
    "gm/service/admin/overrides/rollback.py": "what a rollback can keep",
    "gm/service/core/setting_table.py": "house rules that only phases have",
    "gm/mail/handlers/scripts.py": "when doubt holds back a whole script",
    "gm/mail/handlers/lookups.py": "HELP and HISTORY",
    "gm/web/common/layout.py": "the site's order form",
}


def test_only_the_listed_files_read_acts_at_once():
    readers = {
        path.relative_to(ROOT).as_posix()
        for package in ("gm", "workers")
        for path in (ROOT / package).rglob("*.py")
        if not path.is_relative_to(ROOT / "gm/games") and "acts_at_once" in path.read_text("utf-8")
    }
    assert readers == set(MAY_CHOOSE)
