"""The pages of a game's mail log show each mail once, also those of the same moment."""

import re
from html import unescape

from gm.service.accounts import gms
from gm.service.admin import mail_log
from gm.service.core.loaded_game import LoadedGame
from gm.web.console import pages
from tests.web.visitors import Visitor

LOG = "/games/lantern/gm/console/mail"


def handles(page):
    return re.findall(rf'href="{LOG}/(\w+)"', page.html)


def test_the_links_lead_through_every_mail_once(club, site, monkeypatch):
    monkeypatch.setattr(pages, "MAILS_ON_A_PAGE", 4)
    club.create(ruleset="diplomacy")
    for province in ("BUR", "GAS", "PIC"):
        club.say("France", f"A PAR - {province}")
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        gms.record_look(game, game.gms[0])
        count = mail_log.count(game, None)
    gm = Visitor(site, club, "gm")
    page = first = gm.get(LOG)
    seen = handles(page)
    while older := re.search(r'rel="next" href="([^"]*)"', page.html):
        page = gm.get(unescape(older[1]))
        seen += handles(page)
    assert len(seen) == len(set(seen)) == count == 7 + 2 * 3
    for odd in ("-1", "x"):
        assert handles(gm.get(f"{LOG}?skip={odd}")) == handles(first)
    assert gm.get(f"{LOG}?skip={10**30}").status == 200
