from html import escape

import pytest

from gm.mail.reading import read
from tests.mail.reading.mails import (
    NEW,
    ORDERS,
    OUTLOOK,
    QUOTE,
    RESULT,
    RESULT_HTML,
    WROTE,
    assert_read,
    assert_told,
    both,
    html,
    outcome,
)

TYPED = "<div>A PAR - BUR</div><div>A MAR - SPA</div>"
SAID = escape(WROTE)
BLOCK = escape(OUTLOOK).replace("\n", "<br>")
BAR = "border-left:1px solid #ccc"
# Each has one slot for the quoted mail.
ENCLOSED = {
    "gmail": f'<div class="gmail_quote"><div class="gmail_attr">{SAID}<br></div>'
    f'<blockquote class="gmail_quote" style="{BAR}">{{}}</blockquote></div>',
    "apple": f'<div><br><blockquote type="cite"><div>{SAID}</div><br>'
    "<div>{}</div></blockquote></div>",
    "thunderbird": f'<div class="moz-cite-prefix">{SAID}<br></div><blockquote type="cite">'
    '<pre class="moz-quote-pre">{}</pre></blockquote>',
    "yahoo": f'<div class="ydp1yahoo_quoted"><div><div>{SAID}</div>{{}}</div></div>',
    "proton": f'<div class="protonmail_quote">{SAID}<br>'
    '<blockquote class="protonmail_quote" type="cite">{}</blockquote></div>',
    "gmx": f'<div name="quote" style="border-left:2px solid #C3D9E5"><div>{BLOCK}</div>'
    '<div name="quoted-content">{}</div></div>',
    "yandex": "<div>02.03.2026, 09:00, &quot;Fogpost&quot; &lt;j@example.org&gt;:</div>"
    "<blockquote>{}</blockquote>",
    "fastmail": f'<div>{SAID}<br></div><blockquote type="cite" id="qt">{{}}</blockquote>',
    "outlook mac": f'<div>{SAID}</div><blockquote style="border:none;{BAR}">{{}}</blockquote>',
    "a bar": f'<div>{SAID}</div><div style="{BAR}">{{}}</div>',
}
OPEN_ENDED = {
    "outlook": f'<div id="appendonsend"></div><hr><div id="divRplyFwdMsg">{BLOCK}</div>{{}}',
    "samsung": f"<div><div>-------- Original message --------</div><div>{BLOCK}</div></div>{{}}",
    "qq": "<div>------------------&nbsp;原始邮件&nbsp;------------------</div>"
    '<div><b>发件人:</b>&nbsp;"Fogpost"&lt;j@example.org&gt;;</div>{}',
    "thunderbird forward": '<div class="moz-forward-container">-------- Forwarded Message --------'
    "<table><tr><th>Subject:</th><td>x</td></tr><tr><th>From:</th><td>j@example.org</td></tr>"
    "</table>{}</div>",
}


def cases(table):
    return pytest.mark.parametrize("quote", table.values(), ids=table.keys())


@cases(ENCLOSED | OPEN_ENDED)
def test_top_posting(quote):
    raw = html(TYPED + quote.format(RESULT_HTML))
    assert list(read(raw).lines) == ORDERS
    assert_read(raw)


@cases(ENCLOSED)
def test_bottom_posting(quote):
    assert_read(html(quote.format(RESULT_HTML) + TYPED))


@cases(ENCLOSED | OPEN_ENDED)
def test_a_trimmed_quote_is_still_a_quote(quote):
    assert sorted(outcome(html(TYPED + quote.format("A PAR - PIC")))["orders"]) == sorted(ORDERS)


@cases(ENCLOSED | OPEN_ENDED)
def test_an_edited_template(quote):
    edited = RESULT_HTML.replace("F BRE H", "F BRE <span>- MAO</span>")
    assert_told(html(TYPED + quote.format(edited)), "F BRE - MAO", "template", ORDERS)


def test_inline_answers_between_quotes():
    cite = '<blockquote class="gmail_quote">{}</blockquote>'.format
    pieces = [SAID, cite("A PAR H"), "<div>A PAR - BUR</div>", cite("A MAR H"), "A MAR - SPA"]
    assert_read(html(f'<div class="gmail_quote">{"".join(pieces)}{cite("F BRE H")}</div>'))


@pytest.mark.parametrize(
    "body",
    [
        "A PAR - BUR<BR/>A MAR - SPA",
        NEW,
        "<table><tr><td>1<td>A PAR - BUR<tr><td>2<td>A MAR - SPA</table>",
        "<p>A PAR - BUR<p>A MAR - SPA",
        "<ul><li><p>A PAR - BUR</p><li>A MAR - SPA</ul>",
        "<pre>A PAR - BUR\r\nA MAR - SPA</pre>",
        '<div style="white-space: pre-wrap">A PAR - BUR\nA MAR - SPA</div>',
        "<b>A P</b><i>AR</i>&nbsp;&ndash;&#32;BUR<br>A MAR &rarr; S<wbr>PA",
        "A PAR -> BUR<br>A MAR -&gt; SPA",
        f"<blockquote>{TYPED}</blockquote>",
        f'<blockquote style="margin: 0 0 0 40px; border: none; padding: 0px;">{TYPED}</blockquote>',
        f'<blockquote class="webkit-indent-blockquote">{TYPED}</blockquote>',
        f"<table><tr><td>{TYPED}</td></tr></table>",
        "<table><tr><td>A PAR - BUR<br>A MAR - SPA</td></tr></table>",
        "<table><tr><td>A<td>PAR<td>-<td>BUR<tr><td>A MAR<br></td><td>-<br></td><td>SPA</table>",
        "<table><tr><th>Unit</th><th>Order</th></tr><tr><td><div>A PAR</div></td><td><div>- BUR"
        "</div></td></tr><tr><td>A MAR</td><td>- SPA</td></tr></table>",
        f"<head><title>F BRE - ENG</title><style>p {{}}</style></head>{TYPED}",
        f"{TYPED}<!-- <div>F BRE - ENG</div> --><script>F BRE - ENG</script>",
        f'{TYPED}<div style="display: none">F BRE - ENG</div>',
        f"{TYPED}<div><strike>A PAR - PIC</strike></div>",
        'A PAR - <span style="text-decoration:line-through">PIC</span> BUR<br>A MAR - SPA',
        f"<html><body></body></html>{TYPED}",
        f"{'<div>' * 5000}{TYPED}",
        '<a title="a > b" href=x>A PAR</a> - BUR<br>A MAR - SPA',
        f'<div id="AppleMailSignature">{TYPED}Sent from my iPhone</div>',
        f'<div id="ms-outlook-mobile-signature">{TYPED}Get Outlook for Android</div>',
        "<p><![if !supportLists]><span>1.<span>&nbsp;&nbsp; </span></span><![endif]>A PAR - BUR</p>"
        '<p><span style="font-family:Symbol">·<span>&nbsp; </span></span>A MAR - SPA</p>',
        'A PAR <span style="font-family:Wingdings">à</span> BUR<br>A MAR - SPA',
        f"{TYPED}&#{'9' * 5000};",
    ],
)
def test_markup_round_orders(body):
    assert_read(html(body))


def test_an_indent_above_a_bare_quote():
    assert_read(
        html(f"<blockquote>{TYPED}</blockquote>{SAID}<blockquote>{RESULT_HTML}</blockquote>")
    )


@pytest.mark.parametrize(
    "mark", ['class="gmail_signature"', 'id="Signature"', "class=moz-signature"]
)
def test_an_order_in_a_marked_signature_is_reported(mark):
    raw = html(f"{TYPED}<div {mark}><div>Ada</div><div>A PAR - PIC</div></div>")
    assert_told(raw, "A PAR - PIC", "signature", ORDERS)


def test_paragraphs_of_press_survive():
    raw = html(
        "<div>One.</div><div><br></div><div>Two &amp; <b>three</b>.<br></div><div>Four.</div>"
    )
    assert read(raw).lines == ("One.", "", "Two & three.", "Four.")


def test_the_html_is_believed_where_the_plain_text_ran_lines_together():
    assert_read(both("A PAR - BURA MAR - SPA", TYPED))


def test_the_html_is_believed_where_the_plain_text_wrapped_an_order():
    orders = ["A PAR - BUR", "A MAR S A PAR - BUR"]
    assert_read(both("1. *A PAR - BUR*; A MAR S A PAR\n- BUR", "; ".join(orders)), orders)


def test_an_order_only_in_the_plain_text_is_reported():
    raw = both(f"{NEW}\nF BRE - ENG", f"{TYPED}<s>F BRE - ENG</s>")
    assert_told(raw, "F BRE - ENG", "struck out", ORDERS)


def test_an_order_that_is_struck_out_is_not_revived_by_the_plain_text():
    assert_told(both("F BRE - ENG", "<s>F BRE - ENG</s>"), "F BRE - ENG", "struck out")


@pytest.mark.parametrize(
    "rich", ["", f"<img src='data:{'A' * 600_000}'>{TYPED}"], ids=["no", "big"]
)
def test_the_plain_text_serves_if_the_html_is_empty_or_too_large(rich):
    assert_read(both(f"{NEW}\n\n{QUOTE}", rich))


def test_the_html_serves_if_the_plain_text_is_a_stub():
    assert_read(both("This message needs an HTML viewer.", TYPED))


def test_a_quote_that_only_the_plain_text_marks_is_not_new():
    raw = both(f"{NEW}\n\n> A PAR - PIC", f"{TYPED}<blockquote>A PAR - PIC</blockquote>")
    assert sorted(outcome(raw)["orders"]) == sorted(ORDERS)


def test_quote_marks_inside_html():
    assert_read(html(f"<pre>{escape(QUOTE)}\n{NEW}</pre>"))
    assert_read(html(f"{TYPED}<pre>{RESULT}</pre>"))
