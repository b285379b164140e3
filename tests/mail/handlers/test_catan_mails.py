"""The mails of `catan_mails.txt`: the judge does what was meant, or asks (B22, B41)."""

from pathlib import Path

import pytest

from tests.mail.handlers.catan_scenes import judged


def cases(path=Path(__file__).with_name("catan_mails.txt")):  # noqa: B008
    scene = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            scene = line.strip("[]")
        elif line and not line.startswith("#"):
            mail, meaning = line.split(" => ")
            meant = tuple(filter(None, meaning.lstrip("? ").split("; ")))
            yield scene, mail.replace("⏎", "\n"), meant, meaning.startswith("?")


def verdict(outcome, meant):
    if outcome.done == meant and not (meant and outcome.questions):
        return "done"
    is_harmless = outcome.done == meant[: len(outcome.done)] and outcome.turn_is_open
    return "asked" if is_harmless and (outcome.questions or not outcome.done) else "misplayed"


@pytest.mark.parametrize(("scene", "mail", "meant", "may_ask"), list(cases()))
def test_a_mail_is_done_as_meant_or_asked_about(scene, mail, meant, may_ask):
    outcome = judged(mail, scene)
    assert verdict(outcome, meant) in (("done", "asked") if may_ask else ("done",)), outcome
