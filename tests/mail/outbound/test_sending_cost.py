"""What sending asks of the database."""

from gm.mail.outbound import sending
from tests.support.queries import counting_queries


def test_each_further_mail_takes_six_statements(office):
    club, counts = office(), []
    for mails in (1, 11):
        for number in range(mails):
            club.write(f"reader{number}")
        with counting_queries() as statements:
            sending.send_all(club.context)
        assert not club.unsent()
        counts.append(len(statements))
    assert counts[1] - counts[0] <= 6 * 10
