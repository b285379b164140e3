import gzip

import pytest
from sqlmodel import select

from gm.service.accounts import accounts
from gm.store.tables import Player
from tests.support.club import Club, address
from tests.web.visitors import FRANCE, Visitor, site_of


@pytest.fixture
def guest(club, site):
    club.create(people=["France", "Italy"], settings={"listed": "yes"})
    return Visitor(site, club)


def test_a_link_is_opened_by_get_and_spent_once_by_post(club, site, guest):
    link = f"/sign-in/{guest.ask_code('France', FRANCE + '/history')}"
    scanner = Visitor(site, club)
    scanner.get(link)
    assert scanner.get("/account").url == "/sign-in"
    assert guest.post(link, to="/sign-in/code").status == 200
    assert guest.get("/account").url == "/account"
    assert scanner.post(link, to="/sign-in/code").status == 400


@pytest.mark.parametrize(
    ("then", "lands"), [(FRANCE, FRANCE), ("//elsewhere.example", "/"), ("/\\elsewhere", "/")]
)
def test_signing_in_goes_on_only_to_this_site(guest, then, lands):
    code = guest.ask_code("France", f"/sign-in?then={then}")
    assert guest.post("/sign-in/code", code=f" {code.upper()} ").url == lands


def test_old_codes_and_codes_for_other_things_do_not_sign_in(club, guest):
    code = guest.ask_code("France")
    club.sleep(hours=25)
    with club.context.writing() as tx:
        player = accounts.find(tx, address("France"))
        request = accounts.Confirmation(
            purpose="alias", address=player.address, player_id=player.id
        )
        other = accounts.issue(tx, request)
    assert [guest.post("/sign-in/code", code=c).status for c in (code, other)] == [400, 400]


def test_the_answer_never_shows_whether_an_address_is_known(club, guest):
    def answers(typed, count):
        visitor = Visitor(site_of(club), club)  # with a limit on tries of its own
        pages = [visitor.post("/sign-in", address=typed) for _ in range(count)]
        return [(page.status, page.text) for page in pages]

    count = accounts.MOST_CODES_A_DAY + 2
    assert answers(address("France"), count) == answers("nobody@players.example", count)
    club.work()
    assert len(club.rows("France")) == 1 + accounts.MOST_CODES_A_DAY
    assert len(club.rows("nobody")) == accounts.MOST_CODES_A_DAY


def test_a_new_address_becomes_a_player_only_on_spending_its_code(club, guest):
    def enrolled():
        with club.context.reading() as tx:
            return accounts.find(tx, address("newcomer")) is not None

    code = guest.ask_code("newcomer")
    guest.get(f"/sign-in/{code}")
    assert not enrolled()
    assert "You have no seat yet" in guest.post("/sign-in/code", code=code).text
    assert enrolled()


@pytest.mark.parametrize("path", ["/sign-in", "/sign-in/code"])
def test_tries_are_limited(guest, path):
    page = guest.get(path)
    statuses = [guest.submit(page, address="x", code="x").status for _ in range(45)]
    assert (statuses[0], statuses[-1]) == (400, 429)


def test_signing_out_everywhere_ends_other_devices_and_tokens(club, site, guest):
    guest.sign_in("France")
    phone = Visitor(site, club, "France")
    bearer = {"Authorization": f"Bearer {phone.token(FRANCE)}"}
    guest.post("/account", to="/sign-out", everywhere="")
    assert phone.get(FRANCE).url == guest.get(FRANCE).url == "/sign-in"
    assert phone.client.get("/api/v1/view", headers=bearer).status_code == 401


def test_a_public_https_site_mails_links_and_sets_a_secure_cookie(tmp_path):
    club = Club(tmp_path, base_url="https://club.example/judge")
    club.create(people=["France"])
    client = site_of(club).test_client()
    answer = client.get("/judge/sign-in")
    cookie = answer.headers["Set-Cookie"]
    assert all(word in cookie for word in ("__Host-", "Secure", "HttpOnly", "SameSite=Lax"))
    assert 'action="/judge/sign-in"' in answer.text
    guest = Visitor(client.application, club)
    guest.post("/sign-in", address=address("France"))
    club.work()
    assert "https://club.example/judge/sign-in/" in club.last("France").text


def test_pages_are_compressed_uncached_and_under_a_strict_policy(guest):
    answer = guest.client.get("/games/lantern/public", headers={"Accept-Encoding": "gzip"})
    assert len(gzip.decompress(answer.data)) > 2 * len(answer.data)
    assert answer.headers["Cache-Control"] == "no-store"
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in answer.headers["Content-Security-Policy"]


def test_unsubscribing_takes_a_post_and_no_sign_in(club, guest):
    def france():
        with club.context.reading() as tx:
            return tx.db.exec(select(Player).where(Player.address == address("France"))).one()

    link = f"/unsubscribe/{france().unsubscribe_code}"
    guest.get(link)
    assert guest.client.post("/unsubscribe/wrong").status_code == 404
    assert france().reminders
    guest.client.post(link, data={"List-Unsubscribe": "One-Click"})
    assert not france().reminders


def test_deadlines_are_in_the_players_time_zone(guest):
    guest.sign_in("France")
    assert guest.post("/account", timezone="../etc/passwd").status == 400
    guest.post("/account", timezone="America/New_York")
    assert "Sun 3 Mar 2030, 07:00 EST (in 2 days)" in guest.get("/").text


def test_signing_out_everywhere_ends_codes_not_yet_used(club, site, guest):
    forwarded = guest.ask_code("France")
    Visitor(site, club, "France").post("/account", to="/sign-out", everywhere="")
    assert guest.post("/sign-in/code", code=forwarded).status == 400


def test_a_static_file_is_compressed_unless_a_range_is_asked_or_gzip_is_refused(guest):
    def get(**headers):
        return guest.client.get("/static/site.css", headers=headers, buffered=True)

    plain, gzipped = get().data, {"Accept-Encoding": "br, gzip"}
    assert gzip.decompress(get(**gzipped).data) == plain
    assert get(**gzipped, Range="bytes=0-999").data == plain[:1000]
    assert get(**{"Accept-Encoding": "gzip;q=0"}).data == plain
