"""The base class and field types of the site's forms, and the pages that answer a post."""

import re
from collections.abc import Callable
from functools import wraps
from textwrap import shorten
from typing import Any, Self

from flask import flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from wtforms import BooleanField, SelectMultipleField, StringField

from gm.service.core.context import Declined

View = Callable[..., ResponseReturnValue]

LONGEST_MESSAGE = 800  # it travels in the cookie
UNKNOWN = "The form asked for something that the judge cannot do."
NO_ADDRESS = "Type an address, such as ann@example.org."


def text(*validators: Any, **options: Any) -> Any:
    """A field that holds text exactly as it was typed."""
    return StringField(validators=validators, default="", **options)


def line(*validators: Any, **options: Any) -> Any:
    """A field that holds one line, without control characters."""
    return text(*validators, filters=[_one_line], **options)


def addresses(*validators: Any) -> Any:
    """A field that holds a tuple of addresses, typed or copied from a mail program with names."""
    return text(*validators, filters=[_addresses])


def flag() -> Any:
    """A checkbox or button, which is true if it was sent with any value."""
    return BooleanField(false_values=())


def several() -> Any:
    """A field that is sent once for each of its values."""
    return SelectMultipleField(validate_choice=False)


def _one_line(typed: str) -> str:
    return "".join(filter(str.isprintable, " ".join(typed.split())))


def _addresses(typed: str) -> tuple[str, ...]:
    found: list[str] = []
    for entry in re.split(r"[,;\n]", re.sub(r'"[^"]*"', "", typed)):
        found += re.findall(r"<([^<>]*)>", entry) or entry.split()
    return tuple(dict.fromkeys(found))


class Form(FlaskForm):  # type: ignore[misc]
    """The posted fields. A page that refuses them gives back `request.form`, as it was typed."""

    class Meta:
        csrf = False  # guards.py checks the token of every post

    do = line()  # the button that was pressed

    def __init__(self, **defaults: str) -> None:
        super().__init__(request.form, data=defaults)  # never a JSON body, or files

    @classmethod
    def read(cls, **defaults: str) -> Self:
        """Return the validated form, or raise Declined with its first error."""
        form = cls(**defaults)
        if not form.validate():
            raise Declined(next(field.errors[0] for field in form if field.errors))
        return form


def refused_on(page: Callable[..., str]) -> Callable[[View], View]:
    """Make a view answer a refusal with `page`, given the URL's arguments and the `problem`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(**arguments: Any) -> ResponseReturnValue:
            try:
                return view(**arguments)
            except Declined as refusal:
                return page(**arguments, problem=str(refusal)), 400

        return guarded

    return decorate


def needs_confirmation() -> bool:
    return request.form.get("sure") != "yes"


def repeated_fields() -> list[tuple[str, str]]:
    """Return the posted fields that a confirmation page must send again."""
    posted = request.form.items(multi=True)
    return [(name, value) for name, value in posted if name not in ("csrf_token", "sure")]


def ask_to_confirm(question: str, consequence: str, yes: str, back: str) -> str:
    """Render a page that asks the question, and posts the same form again as confirmed."""
    words = {"question": question, "consequence": consequence, "yes": yes, "back": back}
    return render_template("confirm.html", repeated=repeated_fields(), **words)


def done(message: str, url: str) -> ResponseReturnValue:
    """Redirect to `url`, and show the message there."""
    flash(shorten(message, LONGEST_MESSAGE, placeholder=" …"))
    return redirect(url, 303)
