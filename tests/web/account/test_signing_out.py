"""A sign-in ends at the judge, so a copy of its cookie ends with it."""

import pytest

from gm.service.accounts import accounts, signing_in
from tests.support.club import address
from tests.support.positions import TWO
from tests.web.visitors import FRANCE, Visitor


def copy_of(visitor, site):
    thief = Visitor(site, visitor.club)
    thief.client.set_cookie("fogpost", visitor.client.get_cookie("fogpost").value)
    assert is_signed_in(thief)
    return thief


def is_signed_in(visitor):
    return visitor.get(FRANCE).url == FRANCE


@pytest.fixture
def laptop(club, site):
    club.create(people=TWO)
    return Visitor(site, club, "France")


def test_signing_out_ends_a_copy_and_no_other_device(club, site, laptop):
    phone, thief = Visitor(site, club, "France"), copy_of(laptop, site)
    laptop.post("/account", to="/sign-out")
    assert [is_signed_in(one) for one in (laptop, thief, phone)] == [False, False, True]
    laptop.sign_in("France")
    assert [is_signed_in(one) for one in (laptop, thief)] == [True, False]


def test_signing_in_as_another_ends_the_first_sign_in(site, laptop):
    thief = copy_of(laptop, site)
    laptop.sign_in("Germany")
    assert not is_signed_in(thief)


def test_a_cookie_with_no_id_works_until_it_signs_out(club, site, laptop):
    with club.context.reading() as tx:
        proof = signing_in.proof(accounts.find(tx, address("France")))
    old = Visitor(site, club)
    with old.client.session_transaction() as session:
        session.update(address=address("France"), proof=proof)
    thief = copy_of(old, site)
    old.post("/account", to="/sign-out")
    assert [is_signed_in(one) for one in (thief, laptop)] == [False, True]


def test_a_new_password_ends_every_sign_in_and_code(club, site, laptop):
    guest = Visitor(site, club)
    code = guest.ask_code("France")
    club.say("France", "set password hedgehog", to=club.mails("France")[0])
    assert is_signed_in(laptop)
    club.agree("France")
    guest.post("/sign-in/code", code=code)
    assert not is_signed_in(laptop) and not is_signed_in(guest)


def test_a_new_address_ends_a_copy_for_good(club, site, laptop):
    thief = copy_of(laptop, site)
    for old, new in (("France", "new"), ("new", "France")):
        laptop.post("/account", to="/account/addresses", do="move", address=address(new))
        for reader in (old, new):
            club.work()
            code = club.last(reader).text.split('"confirm')[1].split('"')[0].strip()
            laptop.post("/account", to="/account/addresses", do="confirm", code=code)
        assert is_signed_in(laptop) and not is_signed_in(thief)
