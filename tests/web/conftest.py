import pytest

from tests.web.visitors import ARMED, Visitor, site_of


@pytest.fixture
def site(club):
    return site_of(club)


@pytest.fixture
def france(club, site):
    club.create(position=ARMED, press="both")
    return Visitor(site, club, "France")
