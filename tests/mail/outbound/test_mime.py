"""What `mime` writes, the standard library reads back whole."""

from email import message_from_bytes, policy

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gm.mail.outbound import mime


def read(raw):
    assert raw.isascii()
    assert raw.count(b"\r") == raw.count(b"\n") == raw.count(b"\r\n")
    message = message_from_bytes(raw, policy=policy.default)
    assert not [part.defects for part in message.walk() if part.defects]
    return message


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.text("ab .=-_\té💥\0Å…\u2028\x0c", max_size=170), min_size=1, max_size=4))
@example([".", "--=_mixed_m", "x" * 75 + " ", "x" * 76, "-- "])
def test_any_text_comes_back_as_written(lines):
    words = "".join(f"{line}\n" for line in lines)
    raw = mime.mail({}, mime.multipart("mixed", "m", mime.text(words)))
    [part] = read(raw).iter_parts()
    assert part.get_content().replace("\r\n", "\n") == words
    assert max(map(len, raw.splitlines())) <= 78


@pytest.mark.parametrize("name", ["game.json", 'a "b"\\c.txt', "Österreich.txt", "x" * 90 + ".txt"])
def test_parts_nest_and_keep_their_names(name):
    picture = bytes(range(256)) * 3
    page = mime.multipart(
        "related", "m", mime.text("<p>\n", "html"), mime.inline_png(picture, "map@club", name)
    )
    attached = mime.text("one\r\ntwo\rthree\n", filename=name)
    mail = read(mime.mail({}, mime.multipart("mixed", "m", page, attached)))
    _, related, html, image, file = mail.walk()
    assert related.get_content_type() == "multipart/related"
    assert related.get_param("type") == html.get_content_type()
    assert mail.get_body() is related and html.get_content() == "<p>\r\n"
    assert (image.get_content(), image["Content-ID"]) == (picture, "<map@club>")
    assert image.get_filename() == file.get_filename() == name
    assert file.is_attachment() and file.get_content() == "one\r\ntwo\r\nthree\r\n"


@pytest.mark.parametrize("subject", ["Plain", "word " * 30 + "end", "Côte d'Azur " * 9 + "end"])
def test_a_header_comes_back_as_written(subject):
    sender = '"Zoë, Inc. via Fogpost" <judge@club.example>'
    mail = read(mime.mail({"Subject": subject, "From": sender, "List-Id": ""}, mime.text("")))
    assert "List-Id" not in mail
    assert mail["Subject"] == subject
    assert mail["From"].addresses[0].display_name == "Zoë, Inc. via Fogpost"


def test_a_value_cannot_add_a_header():
    with pytest.raises(ValueError, match="linefeed"):
        mime.mail({"Subject": "Hello\r\nBcc: other@players.example"}, mime.text(""))
