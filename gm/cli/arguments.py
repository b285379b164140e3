"""Arguments that several subcommands share."""

import click


def pairs(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in given:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value):
            raise click.BadParameter(f"write {param.metavar}, not {text!r}")
        if key in found:
            raise click.BadParameter(f"{key} is given twice")
        found[key] = value
    return found


option_flag = click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    callback=pairs,
    help="An option of the ruleset. May be repeated.",
)
