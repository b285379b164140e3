"""Makes every form safe to send twice: a repeat does nothing, and gets the first one's answer.

Each form that is drawn has a random id, behind its CSRF token. The answer to a post is stored
under that id in the transaction that did the work. A repeat runs like any post, until it is
refused or meets the stored answer, and is then rolled back. So a first post costs one query.

A post is no repeat once its browser has sent another form, which may have undone it.
"""

import hashlib
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, TypeVar

import msgspec
from cryptography.fernet import Fernet
from flask import Flask, abort, g, make_response, redirect, request, session
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect, generate_csrf
from sqlalchemy import bindparam, text
from sqlmodel import col, delete, select
from werkzeug import Response

from gm.service.core.context import AppContext, Transaction
from gm.store.queries import Query
from gm.store.tables import FormAnswer

T = TypeVar("T")

DOUBLE_TAP = timedelta(seconds=10)  # a later repeat is told that it is one
SIGN_IN_WINDOW = timedelta(minutes=5)  # a later repeat signs nobody in or out
REPEATED = "You had sent that before, so nothing more was done. This is what it did then."
MESSAGES, RESULT, LAST_FORMS = "_flashes", "sent", "forms"  # keys of the session

_FIND = Query(select(FormAnswer).where(FormAnswer.key == bindparam("key")))
# A form that was changed and sent again takes the place of its earlier self. On PostgreSQL this
# waits for any other transaction that has stored the key and has yet to commit.
_STORE = text(
    "INSERT INTO form_answer (key, request_hash, answer, created_at)"
    " VALUES (:key, :request_hash, :answer, :created_at)"
    " ON CONFLICT (key) DO UPDATE SET request_hash = excluded.request_hash,"
    " answer = excluded.answer, created_at = excluded.created_at"
    " WHERE form_answer.request_hash != excluded.request_hash RETURNING key"
).bindparams(bindparam("created_at", type_=col(FormAnswer.created_at).label("at").type))


class Answer(msgspec.Struct):
    """A redirect or a download, and what went with it."""

    at: datetime
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    session: dict[str, Any]  # the keys that changed; None for one that was removed
    result: Any  # for the page that follows
    left: str = ""  # see `changed_state`


@dataclass
class _Post:
    """A form post while its view runs."""

    form_id: str
    form_before: str  # the last other form that its browser sent
    transaction: ExitStack = field(default_factory=ExitStack)
    tx: Transaction | None = None  # its work is done, and waits for the commit
    result: Any = None
    found: str = ""  # see `changed_state`
    left: str = ""


class _Repeat(Exception):
    """Rolls back the work of a post that was made before."""

    def __init__(self, first: Answer) -> None:
        self.first = first


class CsrfCheck(CSRFProtect):  # type: ignore[misc]
    """Checks the CSRF token that stands before a form's id."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context

    def _get_csrf_token(self) -> str:
        return str(super()._get_csrf_token() or "").partition(":")[0]

    def protect(self, apply_exemptions: bool = False) -> None:
        try:
            super().protect(apply_exemptions)
        except CSRFError:
            # Signing in or out changes the token, so the second of two taps may have the old one.
            first = _first_answer(self._context, _new_post())
            if first is None or "csrf_token" not in first.session:
                raise
            if request.headers.get("Sec-Fetch-Site") == "same-origin":
                _change_session(first, [MESSAGES])
            abort(Response(first.body, first.status, first.headers))


def install(app: Flask, context: AppContext) -> None:
    dispatch = app.dispatch_request

    def dispatch_once() -> ResponseReturnValue:
        if request.method != "POST" or request.path.startswith("/api/"):
            return dispatch()
        return _post_once(context, dispatch)

    app.dispatch_request = dispatch_once  # type: ignore[method-assign]
    app.jinja_env.globals["form_token"] = lambda: f"{generate_csrf()}:{_new_id()}"

    def can_be_opened() -> bool:
        """Whether the URL that was posted to has a page of its own, to reload in its place."""
        return app.url_map.bind("").test(request.path, "GET")

    app.jinja_env.globals["can_be_opened"] = can_be_opened


@contextmanager
def writing(context: AppContext) -> Iterator[Transaction]:
    """Open a view's write transaction. In a form post it commits once the view has returned."""
    post: _Post | None = g.get("form_post")
    if post:
        post.transaction.close()  # an earlier one would keep this one waiting
        post.tx = None
    with ExitStack() as transaction:
        tx = transaction.enter_context(context.writing())
        yield tx
        if post:
            post.transaction.push(transaction.pop_all())
            post.tx = tx


def redirect_with(result: object) -> Response:
    """Redirect to the URL that was posted to, whose page gets `result` from `take_result`."""
    g.form_post.result = result
    session[RESULT] = [request.path, g.form_post.form_id]
    return redirect(request.script_root + request.path, 303)


def changed_state(before: object, after: object) -> None:
    """Note what a post found and left. If that has since changed, say by mail, it acts again."""
    g.form_post.found, g.form_post.left = _digest(before), _digest(after)


def take_result(tx: Transaction, kind: type[T]) -> T | None:
    """Return what the last post left for this page. It is given once, so Back never shows it."""
    path, form_id = session.get(RESULT, ("", ""))
    if request.method != "GET" or path != request.path:
        return None
    del session[RESULT]
    row = _FIND.first(tx.db, key=_key(form_id))
    result = _decrypt(row, form_id).result if row else None
    return None if result is None else msgspec.convert(result, kind)


def _new_post() -> _Post:
    form_id = _posted_id() or _new_id()
    # The session names this form too, unless the browser threw its answer away.
    others = (sent for sent in session.get(LAST_FORMS, ()) if sent != _short_id(form_id))
    return _Post(form_id, next(others, ""))


def _post_once(context: AppContext, dispatch: Callable[[], ResponseReturnValue]) -> Response:
    post = g.form_post = _new_post()
    before = deepcopy(dict(session))
    try:
        with post.transaction:
            response = make_response(dispatch())
            if post.tx and (response.status_code == 303 or _is_download(response)):
                _store(post, post.tx, response, before)
            elif post.tx or response.status_code >= 400:
                _stop_if_repeat(_first_answer(context, post))
            return response
    except Exception as error:
        # A repeat may also have been refused, or have failed, on meeting what the first did.
        if dict(session) != before:
            session.clear()
            session.update(before)
        first = error.first if isinstance(error, _Repeat) else _first_answer(context, post)
        if first is None:
            raise
        return _repeat(first, context.now() - first.at)
    finally:
        g.form_post = None


def _stop_if_repeat(first: Answer | None) -> None:
    if first:
        raise _Repeat(first)


def _is_download(response: Response) -> bool:
    return "Content-Disposition" in response.headers


def _store(post: _Post, tx: Transaction, response: Response, before: dict[str, Any]) -> None:
    """Store the answer beside the work, or raise _Repeat if this request has one already."""
    session[LAST_FORMS] = [_short_id(post.form_id), post.form_before]
    changed = {
        key: session.get(key)
        for key in {*before, *session}
        if session.get(key) != before.get(key) or (key == RESULT and post.result is not None)
    }
    headers = response.headers.to_wsgi_list()
    status, body = response.status_code, response.data
    answer = Answer(tx.now, status, headers, body, changed, post.result, post.left)
    row = {
        "key": _key(post.form_id),
        "request_hash": _request_hash(post),
        "answer": _cipher(post.form_id).encrypt(msgspec.json.encode(answer)),
        "created_at": tx.now,
    }
    if tx.db.execute(_STORE, row).first():
        return
    _stop_if_repeat(_stored_answer(tx, post))
    tx.db.exec(delete(FormAnswer).where(col(FormAnswer.key) == row["key"]))
    tx.db.execute(_STORE, row)


def _is_outdated(first: Answer, post: _Post, now: datetime) -> bool:
    """Whether the same request is to be carried out again."""
    if first.status != 303:  # a download leaves its form on the screen, to be used another day
        return now - first.at > DOUBLE_TAP
    return bool(post.found) and post.found != first.left


def _first_answer(context: AppContext, post: _Post) -> Answer | None:
    """Return the answer that this very request got before, if any."""
    if not _posted_id():
        return None
    with context.reading() as tx:
        return _stored_answer(tx, post)


def _stored_answer(tx: Transaction, post: _Post) -> Answer | None:
    row = _FIND.first(tx.db, key=_key(post.form_id))
    if row is None or row.request_hash != _request_hash(post):
        return None
    first = _decrypt(row, post.form_id)
    return None if _is_outdated(first, post, tx.now) else first


def _repeat(first: Answer, age: timedelta) -> Response:
    _change_session(first, list(first.session) if age < SIGN_IN_WINDOW else [MESSAGES, RESULT])
    if age > DOUBLE_TAP and first.status == 303:
        session[MESSAGES] = [("message", REPEATED), *session.get(MESSAGES, ())]
    return Response(first.body, first.status, first.headers)


def _change_session(first: Answer, keys: list[str]) -> None:
    """Change the session as the first answer did, which the browser may have thrown away."""
    for key in first.session.keys() & keys:
        if first.session[key] is None:
            session.pop(key, None)
        else:
            session[key] = first.session[key]


def _new_id() -> str:
    return secrets.token_hex(16)


def _posted_id() -> str:
    return request.form.get("csrf_token", "").partition(":")[2]


def _key(form_id: str) -> str:
    return hashlib.sha256(f"key {form_id}".encode()).hexdigest()


def _short_id(form_id: str) -> str:
    return _key(form_id)[:8]


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()


def _request_hash(post: _Post) -> str:
    files = []
    for name, file in request.files.items(multi=True):
        file.seek(0)
        files.append((name, hashlib.sha256(file.read()).hexdigest()))
    fields = list(request.form.items(multi=True))
    return _digest([request.full_path, fields, files, post.form_before])


def _cipher(form_id: str) -> Fernet:
    """Return the form's cipher. An answer may hold a token, and the database lacks the id."""
    return Fernet(urlsafe_b64encode(hashlib.sha256(f"cipher {form_id}".encode()).digest()))


def _decrypt(row: FormAnswer, form_id: str) -> Answer:
    return msgspec.json.decode(_cipher(form_id).decrypt(row.answer), type=Answer)
