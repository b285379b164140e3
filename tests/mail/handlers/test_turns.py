"""Scripts, offers and late answers by mail (B23 to B30), and who is mailed about them."""

import re
from datetime import timedelta

import pytest

from gm.games import registry
from gm.render import manual
from gm.service.admin.overrides import kinds
from tests.support.club import JUDGE, address, letter
from tests.support.island import HANDS, SEATS, begin, calm, counts, load_dice, look, mailed_since

SEVEN = (3, 4)
RICH = HANDS | {"Blue": "4 wool 3 ore 2 grain"}


@pytest.fixture(autouse=True)
def dice(monkeypatch):
    calm(monkeypatch)
    return lambda **turns: load_dice(monkeypatch, **turns)


def has_map(mail):
    return any(part.get_content_type() == "image/png" for part in mail.message.walk())


def test_a_turn_costs_one_mail_and_its_receipt_and_nobody_else_is_mailed(club):
    begin(club)
    before = counts(club)
    receipt = club.say("Red", "settle 12\nroad 12-13")
    assert mailed_since(club, before) == {"Red": 1, "Blue": 1}
    assert "Done:\n  settle 12\n  road 12-13\n" in receipt.text
    assert "Hand: 1 wool, 1 ore\n" in receipt.text
    assert not has_map(receipt)
    turn = club.last("Blue")
    assert turn.subject.partition(":")[0] == "[lantern] T8 results"
    assert has_map(turn)
    for part in ("It is your turn", "Red built a settlement on 12", "Hand: 2 wool", "you lack"):
        assert part in turn.text


def test_no_mail_speaks_of_phases_or_being_ready(club):
    begin(club)
    for words in ("status", "orders", "history", "city 10", "always end manual", "hello", "end"):
        club.say("Red", words)
    club.wait(hours=40)
    club.wait(hours=8)
    texts = [mail.text for seat in (*SEATS, "gm") for mail in club.mails(seat)]
    found = [m for text in texts for m in re.findall(r".*\b(?:phase|ready|on file|filed).*", text)]
    assert found == []


def test_a_refused_line_keeps_those_before_it_and_the_turn(club):
    begin(club)
    receipt = club.say("Red", "road 12-13\ncity 10\nroad 5-13\nend").text
    assert "Done:\n  road 12-13\n" in receipt
    assert "Not tried:\n  road 5-13\n  end\n" in receipt
    assert "It is your turn" in receipt
    assert club.position()["turn"] == 7


def test_a_steal_gets_one_mail_with_the_receipt_a_fresh_report_and_time(club, dice):
    dice(T8=SEVEN)
    begin(club)
    club.say("Red", "end")
    club.wait(hours=47)
    before = counts(club)
    answer = club.say("Blue", "robber H White")
    club.wait(minutes=1)
    assert mailed_since(club, before) == {"Blue": 1}
    assert "Done:\n  robber H White" in answer.text
    assert "stole 1 " in answer.text
    assert has_map(answer)
    assert club.deadline() - club.time == timedelta(hours=16, minutes=-1)


def test_a_refusal_adds_no_time(club):
    begin(club)
    deadline = club.deadline()
    club.wait(hours=47)
    club.say("Red", "city 10")
    assert club.deadline() == deadline


def test_a_discard_has_a_third_of_the_time_and_the_roller_waits_unmailed(club, dice):
    dice(T9=SEVEN)
    begin(club, hands=RICH, standing={"Blue": ["always discard ask"]})
    club.say("Red", "end")
    before = counts(club)
    asked = club.say("Blue", "end")
    assert mailed_since(club, before) == {"Blue": 1}
    assert "discard 4" in asked.text
    assert club.deadline() - club.time == timedelta(hours=16)
    club.wait(hours=10)
    club.say("Blue", "discard 4 wool")
    assert mailed_since(club, before) == {"Blue": 2, "White": 1}
    assert "move the robber" in club.last("White").text
    assert club.deadline() - club.time == timedelta(hours=48)
    assert "which is over" in club.say("Blue", "discard 3 ore grain", to=asked).text


def test_an_offer_mails_only_those_addressed_and_the_deal_its_maker(club):
    begin(club)
    before = counts(club)
    club.say("Red", "offer brick for wool to Blue\nwait")
    assert mailed_since(club, before) == {"Red": 1, "Blue": 1}
    assert 'Reply "yes" or "no"' in club.last("Blue").text
    club.say("Blue", "Yes")
    assert mailed_since(club, before) == {"Red": 2, "Blue": 2}
    assert club.position()["hands"]["Red"]["wool"] == 2
    assert "It is your turn" in club.last("Red").text


def test_yes_to_an_earlier_offer_does_not_take_a_later_one(club):
    begin(club)
    club.say("Red", "offer 2 brick for wool to Blue\nwait")
    generous = club.last("Blue")
    club.say("Red", "withdraw\noffer brick for 2 wool to Blue\nwait")
    assert "older mail" in club.say("Blue", "yes", to=generous).text
    assert club.position()["hands"]["Blue"] == {"wool": 2, "ore": 1}


def test_bots_answer_an_offer_in_the_receipt(club):
    begin(club, people=["Red"])
    before = counts(club)
    assert "declined" in club.say("Red", "offer brick for 2 ore\nwait").text
    assert "Blue gave Red 1 wool" in club.say("Red", "withdraw\noffer 2 brick for wool\nwait").text
    assert mailed_since(club, before) == {"Red": 2}


def test_an_offer_that_a_bot_takes_at_once_is_not_put_to_people(club):
    begin(club, people=["Red", "White"])
    before = counts(club)
    assert "Blue gave Red 1 wool" in club.say("Red", "offer 2 brick for wool\nwait").text
    assert mailed_since(club, before) == {"Red": 1}


def test_bots_play_their_turns_at_once_and_go_on_after_a_steal(club, dice):
    dice(T8=SEVEN, T9=SEVEN)
    begin(club, people=["Red"])
    before = counts(club)
    answer = club.say("Red", "end")
    assert mailed_since(club, before) == {"Red": 1}
    assert answer.subject.partition(":")[0] == "[lantern] T10 receipt"
    assert answer.text.count("moved the robber") == 2
    assert "It is your turn" in answer.text


def test_a_bots_fault_parks_the_game_and_loses_no_order(club, monkeypatch):
    begin(club, people=["Red"])
    monkeypatch.setattr(type(registry.load("catan")), "bot", lambda *_: 1 / 0)
    assert "Done:\n  settle 12" in club.say("Red", "settle 12").text
    assert 12 in club.position()["settlements"]["Red"]
    assert look(club, lambda game: game.row.status) == "parked"


def test_a_late_script_is_refused_but_its_standing_orders_count(club):
    begin(club, people=["Red"])
    first = club.last("Red")
    club.say("Red", "end")
    receipt = club.say("Red", "settle 12; always discard ore\nend\nplan city 10", to=first).text
    assert "You answered a mail about Red's turn 7, which is over" in receipt
    assert "Done:\n  always discard ore\n  plan city 10\n" in receipt
    assert (club.position()["turn"], club.position()["settlements"]["Red"]) == (10, [10, 44])


@pytest.mark.parametrize(
    "last", ["wait", "Wait.", "please wait", "not ready", "hold on a moment", "Don't end my turn!"]
)
def test_asking_to_wait_keeps_the_turn(club, last):
    begin(club)
    club.say("Red", f"settle 12\n{last}")
    assert (club.position()["turn"], club.position()["settlements"]["Red"]) == (7, [10, 12, 44])


def test_commands_between_the_lines_do_not_split_a_script(club):
    begin(club)
    club.say("Red", "settle 12\npress to Blue: Mine!\nstatus\nroad 12-13")
    assert "12-13" in club.position()["roads"]["Red"]
    assert any("Mine!" in mail.text for mail in club.mails("Blue"))


def test_resigning_waits_to_be_confirmed(club):
    begin(club)
    asked = club.say("Red", "settle 12\nresign\nbuy").text
    assert 'reply "confirm"' in asked
    assert (club.position()["turn"], club.position()["settlements"]["Red"]) == (7, [10, 12, 44])
    club.say("Red", "confirm")
    assert "Red" not in club.position()["settlements"]
    assert "Red left the game" in club.last("Blue").text


def test_any_other_order_takes_a_resignation_back(club):
    begin(club)
    club.say("Red", "resign")
    club.say("Red", "end")
    assert "no held orders" in club.say("Red", "confirm").text


@pytest.mark.parametrize("quote", ["marked", "outlook", "bare", "html"])
def test_the_lines_to_copy_are_never_run_from_a_quote(club, quote):
    begin(club)
    mail = club.last("Red")
    assert "\n  settle 12" in mail.text
    header = f"From: Fogpost <{JUDGE}>\nSent: Friday, 1 March 2030 12:00\nSubject: {mail.subject}\n"
    bodies = {"outlook": f"\n{header}\n{mail.text}", "bare": f"\n{mail.text}"}
    for words in ("", "always end auto\n"):
        reply = mail.reply(words + bodies.get(quote, ""), quote=quote == "marked")
        if quote == "html":
            page = f"<p>{words}</p><blockquote>{mail.html}</blockquote>"
            reply.set_content(page, subtype="html")
        club.deliver(reply)
        assert "Not done" not in club.last("Red").text
    assert club.position()["turn"] == 7
    assert sum(club.position()["hands"]["Red"].values()) == 7


def test_a_line_can_be_copied_with_its_note(club):
    begin(club)
    [line] = re.findall(r"(?m)^  road .*\)$", club.last("Red").text)
    assert "Done:\n  road 3-11\n" in club.say("Red", line).text


def test_whoever_asks_is_mailed_as_each_turn_begins(club):
    begin(club)
    club.say("White", "always news on")
    before = counts(club)
    club.say("Red", "end")
    assert mailed_since(club, before) == {"Red": 1, "Blue": 1, "White": 1}


def test_those_attacked_are_mailed_at_once(club):
    begin(club, "thermonuclear-catan", missiles={"Red": 1})
    before = counts(club)
    club.say("Red", "launch C\nwait")
    assert mailed_since(club, before) == {"Red": 1, "Blue": 1}


def test_a_spectator_gets_a_mail_a_round_and_the_gm_none(club):
    begin(club)
    club.override(kinds.Settings({"listed": "yes"}))
    club.deliver(letter("fan@example.org", JUDGE, "watch game lantern"))
    club.agree("fan@example.org")
    before = counts(club, ["gm", "fan@example.org"])
    for seat in SEATS * 2:
        club.say(seat, "end")
    assert mailed_since(club, before) == {"fan@example.org": 2}
    assert "Hand:" not in club.last("fan@example.org").text


def test_looking_things_up(club):
    begin(club)
    club.say("Red", "settle 12")
    club.say("Blue", "end")
    assert "Waiting for: White" in club.say("Red", "status").text
    assert "Red built a settlement on 12" in club.say("White", "history").text
    assert "Red built a settlement on 12" in club.say("Red", "history T7").text
    assert "Red built" not in club.say("Red", "history from T9").text
    assert has_map(club.say("Red", "map"))
    assert has_map(club.say("Red", "plan buy\nmap"))
    assert "bank 4 wool for ore" in club.say("Red", "help orders").text


@pytest.mark.parametrize("answer", ["Yes!", "no thanks", "wait"])
def test_a_plain_answer_to_press_is_press(club, answer):
    begin(club)
    club.say("Red", "offer brick for wool to Blue\nwait\npress to Blue: Are you well?")
    [press] = [mail for mail in club.mails("Blue") if "press" in mail.subject]
    receipt = club.say("Blue", answer, to=press).text
    assert "That went out as press" in receipt
    assert answer in club.last("Red").text
    assert club.position()["hands"]["Blue"] == {"wool": 2, "ore": 1}


@pytest.mark.parametrize("script", re.findall(r"(?s)```catan\n(.*?)```", manual.markdown("turns")))
def test_the_manuals_scripts_are_carried_out(club, script):
    begin(club)
    assert re.search(
        rf"\n{len(script.splitlines())} orders? done\.\n", club.say("Red", script).text
    )


def test_each_command_in_the_help_is_understood(club):
    begin(club)
    listed = club.say("Red", "help").text.partition("COMMANDS\n\n")[2].partition("\n\n")[0]
    lines = [line for line in listed.splitlines() if line[0] != " "]
    receipt = club.say("Red", "\n".join([*lines, "get turns"])).text
    assert len(lines) == 7
    assert "Not done" not in receipt
    assert "Passed over" not in receipt


def test_a_vote_lasts_until_its_voters_next_turn(club):
    begin(club)
    club.say("Red", "vote draw\nend")
    club.say("Blue", "vote draw\nend")
    club.say("White", "end")
    assert "Your vote has lapsed" in club.last("Red").text
    club.say("White", "vote draw")
    club.say("Red", "vote draw")
    assert "agreed draw" in club.last("Blue").text


@pytest.mark.parametrize("vote", ["vote draw", "concede to Blue"])
def test_a_cooperative_game_has_no_draws(club, vote):
    begin(club, "escape-from-catan")
    assert "win or lose this game together" in club.say("Red", vote).text


def test_signing_on_names_a_colour(club):
    begin(club, seats=(*SEATS, "Orange"), people=["Red", "Orange"])
    club.say("Orange", "set password hunter22")
    club.agree("Orange")
    for line, order in (("SIGNON Olantern", "plan buy"), ("signon lantern Orange", "withdraw")):
        club.deliver(letter(address("Orange"), JUDGE, f"{line} hunter22\n{order}"))
        assert f"Done:\n  {order}" in club.last("Orange").text


def test_orders_in_a_mail_that_is_no_reply_are_said_to_have_done_nothing(club):
    begin(club)
    club.deliver(letter(address("Red"), JUDGE, "settle 12"))
    assert "tied to no seat" in club.last("Red").text


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("no\nend\nyes\nlist", "Passed over as chat"),
        ("join green", "There is no game called green"),
        ("SIGNON Olantern secret", "A spectator needs no password"),
    ],
)
def test_a_strangers_mail_is_not_read_as_catan(club, words, answer):
    club.create(settings={"listed": "yes"})
    club.deliver(letter("stranger@example.org", JUDGE, words))
    assert answer in club.last("stranger@example.org").text


def test_a_script_that_is_sent_again_runs_once_unless_it_answers_the_receipt(club):
    begin(club, hands=HANDS | {"Red": "3 wool 3 grain 3 ore"})
    turn = club.last("Red")
    club.say("Red", "buy\nwait")
    for _ in range(2):
        assert "repeats your last" in club.say("Red", "buy\nwait", to=turn).text
    assert club.position()["hands"]["Red"]["ore"] == 2
    club.say("Red", "buy\nwait")
    assert club.position()["hands"]["Red"]["ore"] == 1


def test_a_confirm_for_leaving_does_not_resign(club):
    begin(club)
    club.say("Red", "resign")
    club.say("Red", "leave game")
    [receipt] = [mail for mail in club.mails("Red") if '"resign" is taken back' in mail.text]
    club.say("Red", "confirm", to=receipt)
    assert club.position()["settlements"]["Red"] == [10, 44]


def test_a_script_can_name_its_turn(club):
    begin(club, people=["Red"])
    club.say("Red", "phase T7\nsettle 12\nplease wait")
    assert (club.position()["turn"], club.position()["settlements"]["Red"]) == (7, [10, 12, 44])
    club.say("Red", "end")
    assert "It is now T10" in club.say("Red", "phase T7\nend").text
    assert club.position()["turn"] == 10


def signed_on(club, seat, words, to=None):
    mail = letter(address(seat), JUDGE, f"SIGNON {seat[0]}lantern hunter22\n{words}")
    if to:
        mail["In-Reply-To"] = to.message["Message-ID"]
    club.deliver(mail)
    return club.last(seat).text


def test_a_signed_on_script_counts_after_its_writers_own_interrupt(club):
    begin(club, "thermonuclear-catan", missiles={"Red": 2, "Blue": 1})
    club.say("Red", "set password hunter22")
    club.agree("Red")
    signed_on(club, "Red", "launch C\nwait")
    club.say("Blue", "retaliate T")
    assert "Done:\n  hold" in signed_on(club, "Red", "hold")
    assert "Done:\n  end" in signed_on(club, "Red", "end")


def test_a_signed_on_yes_is_for_the_offer_that_it_answers(club):
    begin(club)
    club.say("Blue", "set password hunter22")
    club.agree("Blue")
    club.say("Red", "offer 2 brick for wool to Blue\nwait")
    generous = club.last("Blue")
    club.say("Red", "withdraw\noffer brick for 2 wool to Blue\nwait")
    assert "older mail" in signed_on(club, "Blue", "yes", to=generous)
    assert "Done:\n  yes" in signed_on(club, "Blue", "yes", to=club.last("Blue"))


def test_a_late_reply_keeps_a_whole_list_and_tells_of_every_line(club):
    begin(club, position=None)
    first = {seat: club.last(seat) for seat in SEATS}
    club.wait(hours=48)
    seat = club.position()["first"]
    answer = club.say(seat, "prefer 21-22\nprefer 44-45\ntry city 3", to=first[seat]).text
    assert club.on_file(seat) == ["prefer 21-22 44-45"]
    assert "try city 3" in answer


def test_a_lone_letter_above_an_order_is_no_chat_but_one_below_is(club):
    begin(club)
    assert "begins no order" in club.say("Red", "T\nsettle 12").text
    club.say("Red", "T7\nNice city on 21, Blue\nsettle 12\nT")
    assert club.position()["on_turn"] == "Blue"


def test_e27_even_a_short_receipt_shows_the_clock_the_stocks_and_the_hands(club):
    begin(club, "escape-from-catan", position=None)
    club.wait(hours=48)
    answer = club.say(club.position()["first"], "always news on").text
    assert [part for part in ("Step 0", "Stocked:", "Players") if part not in answer] == []
    assert "The island" not in answer
