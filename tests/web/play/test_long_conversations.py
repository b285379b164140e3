"""A conversation is paged, newest at hand, and a page's address shows nothing of others' press."""

import re
from html import unescape
from itertools import product

from gm.service.core.loaded_game import LoadedGame
from gm.service.press import conversation_keys, conversations, press
from tests.support import ageing
from tests.support.club import POWERS
from tests.support.reads import reads_of
from tests.web.visitors import FRANCE

ITALY = f"{FRANCE}/press/italy"


def numbers(page):
    return [int(number) for number in re.findall(r'<p dir="auto">Letter (\d+)', page.html)]


def follow(visitor, page, words):
    found = re.search(rf'href="([^"#]*)[^"]*">{words}<', page.html)
    return found and visitor.get(unescape(found[1]))


def test_five_thousand_messages_cost_what_a_hundred_do(club, france):
    bearer = {"Authorization": f"Bearer {france.token(FRANCE)}"}
    costs = []
    for count in (100, 4900):
        handles = ageing.add_press(club, count)
        paths = [ITALY, f"{ITALY}?before={handles[60]}", f"{FRANCE}/press"]
        paths += ["/api/v1/press?limit=50", f"/api/v1/press?after={handles[-3]}"]
        costs.append([reads_of(france, path, headers=bearer) for path in paths])
    for few, many in zip(*costs, strict=True):
        assert many.queries == few.queries <= 12
        assert many.size < 1.1 * (few.size + 5000)
    assert numbers(france.get(ITALY)) == list(range(4850, 4900))


def test_the_links_lead_through_every_message_once_and_back(club, france):
    for _ in range(2):
        ageing.add_press(club, 30, sender="Turkey", to=["Russia"])
    ageing.add_press(club, 120)
    pages = [france.get(ITALY)]
    while earlier := follow(france, pages[-1], "Earlier messages"):
        pages.append(earlier)
    assert [numbers(page)[0] for page in pages] == [70, 20, 0]
    assert [n for page in pages[::-1] for n in numbers(page)] == list(range(120))
    assert ["<textarea" in page.html for page in pages] == [True, False, False]
    later = follow(france, pages[2], "Later messages")
    assert numbers(later) == numbers(pages[1])
    assert numbers(follow(france, later, "Later messages")) == numbers(pages[0])


def test_only_the_newest_page_counts_as_read(club, france):
    handles = ageing.add_press(club, 60)
    club.say("Italy", "press to France\nStill there?\nendpress")
    france.get(f"{ITALY}?before={handles[5]}")
    assert "1 unread" in france.get(f"{FRANCE}/press").html
    france.get(ITALY)
    assert "1 unread" not in france.get(f"{FRANCE}/press").html


def test_another_seat_s_handle_is_answered_as_an_unknown_one(club, france):
    [secret] = ageing.add_press(club, 1, sender="Turkey", to=["Russia"])
    bearer = {"Authorization": f"Bearer {france.token(FRANCE)}"}
    for path, status in ((f"{ITALY}?before=", 404), ("/api/v1/press?after=", 400)):
        answers = [france.client.get(path + handle, headers=bearer) for handle in (secret, "none")]
        assert [answer.status_code for answer in answers] == [status, status]
        assert answers[0].data == answers[1].data


def test_the_api_gives_everything_unless_asked_for_a_part(club, france):
    handles = ageing.add_press(club, 120)
    bearer = {"Authorization": f"Bearer {france.token(FRANCE)}"}

    def got(query):
        answer = france.client.get(f"/api/v1/press?{query}", headers=bearer).json
        return [message["handle"] for message in answer["messages"]]

    assert got("") == handles
    assert got("limit=50") == handles[70:]
    assert got(f"limit=50&before={handles[50]}") == handles[:50]
    assert got(f"limit=50&after={handles[9]}") == handles[10:60]
    assert got(f"after={handles[-1]}") == []
    assert france.client.get("/api/v1/press?limit=0", headers=bearer).status_code == 400


def test_an_answer_to_old_unsigned_press_keeps_its_target_when_it_is_refused(club, france):
    handles = ageing.add_press(club, 60, grey=True)
    page = france.get(f"{FRANCE}/press/unsigned")
    refused = france.submit(page, answering=handles[0], text=" ")
    assert refused.status == 400
    assert f'value="{handles[0]}" selected' in refused.html


def test_grey_press_on_an_earlier_page_still_masks_the_writer(club, france):
    ageing.add_press(club, 1, sender="France", to=["Italy"], grey=True)
    ageing.add_press(club, 60)
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        assert conversations.is_masked(game, game.seats["France"], "italy")
        assert not conversations.is_masked(game, game.seats["Italy"], "france")


def test_the_database_files_each_message_where_its_reader_would(club, france):
    groups = (["France"], ["Italy"], ["gm"], ["France", "Turkey"], ["Italy", "Turkey"])
    for sender, to, grey, blind in product(("France", "Italy"), groups, *[(False, True)] * 2):
        if sender not in to:
            ageing.add_press(club, 2, sender, to, grey=grey, blind=blind)
    for sender, grey in product(("France", "Italy"), (False, True)):
        ageing.add_press(club, 1, sender, [*POWERS, "gm"], broadcast=True, grey=grey)
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        for seat in game.seats.values():
            filed = {}
            for message in press.messages(game, seat):
                key = conversation_keys.key(game, seat, message)
                filed[key] = [*filed.pop(key, []), message]
            last = [(key, messages[-1]) for key, messages in reversed(filed.items())]
            assert list(conversations.latest(game, seat).items()) == last
            for key, messages in filed.items():
                assert conversations.part(game, seat, key, None).messages == messages
