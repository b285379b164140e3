import pytest

from gm.web.app import create_app
from tests.web.visitors import ARMED, Visitor


@pytest.fixture
def site(club):
    return create_app(club.judge)


@pytest.fixture
def france(club, site):
    club.create(position=ARMED, press="both")
    return Visitor(site, club, "France")
