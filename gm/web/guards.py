"""Cookie settings, CSRF checks, rate limits, headers and compression for every request."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, Flask, Response, request
from flask_compress import Compress
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_wtf.csrf import CSRFProtect

from gm.service.core.context import AppContext, retrying_conflicts

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # the CSRF check needs a Referer over HTTPS
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
SIGN_IN_LIMIT = "20/minute;100/hour"
LARGEST_REQUEST = 500_000
COOKIE_LIFE = timedelta(days=400)  # the most that browsers allow


def install(
    app: Flask,
    context: AppContext,
    csrf: CSRFProtect,
    limited: Blueprint,
    cookieless: Iterable[Any],
) -> None:
    """Add the guards. `cookieless` views and blueprints ignore cookies, so need no CSRF token."""
    settings = context.settings
    secure = settings.base_url.startswith("https://")
    app.config.update(
        SECRET_KEY=context.secret_key(),
        SESSION_COOKIE_NAME="__Host-fogpost" if secure else "fogpost",
        SESSION_COOKIE_SECURE=secure,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=COOKIE_LIFE,
        WTF_CSRF_TIME_LIMIT=None,  # orders may lie half written for days
        MAX_CONTENT_LENGTH=LARGEST_REQUEST,
        SEND_FILE_MAX_AGE_DEFAULT=timedelta(days=365),  # their URLs change with their content
        COMPRESS_REGISTER=False,
        COMPRESS_ALGORITHM="gzip",
        COMPRESS_LEVEL=2,  # on a map, level 6 takes three times as long to save a tenth
        COMPRESS_MIN_SIZE=600,
    )
    compress = Compress(app)
    csrf.init_app(app)
    for view in cookieless:
        csrf.exempt(view)
    _limiter(app, settings.broker_url).limit(SIGN_IN_LIMIT, methods=["POST"])(limited)
    # A view has one transaction that matters, so one that was undone can run again.
    app.dispatch_request = partial(retrying_conflicts, app.dispatch_request)  # type: ignore[method-assign]
    if prefix := urlsplit(settings.base_url).path:
        app.wsgi_app = _with_prefix(prefix, app.wsgi_app)  # type: ignore[method-assign,assignment]

    def log_exception(exc_info: Any) -> None:
        # Flask would log the path, which may hold a one-time code.
        app.logger.error("%s %s raised", request.method, request.url_rule, exc_info=exc_info)

    app.log_exception = log_exception  # type: ignore[method-assign]

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers.update(HEADERS)
        if "code" in (request.view_args or {}) or "then" in request.args:
            response.headers["Referrer-Policy"] = "strict-origin"  # this URL may hold a secret
        response.headers.setdefault("Cache-Control", "no-store")
        if secure:
            response.headers["Strict-Transport-Security"] = "max-age=31536000"
        response.vary.add("Accept-Encoding")
        # Left to itself, Flask-Compress would compress a byte range, and ignore "gzip;q=0".
        if response.status_code == 200 and request.accept_encodings["gzip"]:
            response.make_sequence()  # so that a static file is closed, and has a length
            compress.after_request(response)
        return response


def _limiter(app: Flask, redis: str) -> Limiter:
    """Build a rate limiter that counts in Redis, or in each process while that is down."""
    timeouts: dict[str, Any] = {"socket_timeout": 2, "socket_connect_timeout": 1}
    return Limiter(
        get_remote_address,
        app=app,
        storage_uri=redis.replace("redis+socket:", "redis+unix:") or "memory://",
        storage_options=timeouts if redis else {},
        in_memory_fallback_enabled=bool(redis),
    )


def _with_prefix(prefix: str, site: WSGIApplication) -> WSGIApplication:
    """Serve the site under a path prefix, whether or not the proxy strips it."""

    def mounted(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        environ["SCRIPT_NAME"] = prefix
        if f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix)
        return site(environ, start)

    return mounted
