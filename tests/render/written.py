"""A map's SVG as a browser shows it."""

import re

from gm.render import maps


def written_out(svg):
    """With each piece that is defined once put where it is used."""
    defined = re.search("<defs>(.*?)</defs>", svg)[1]
    _, *named = re.split(r'<g id="(p\w{8})">', defined)
    svg = svg.replace(defined, "", 1)
    for name, piece in zip(named[::2], named[1::2], strict=True):
        svg = svg.replace(f'<use href="#{name}"/>', piece.removesuffix("</g>"))
    return svg


def full_svg(ruleset, view, facts):
    return written_out(maps.svg(ruleset, view, facts))
