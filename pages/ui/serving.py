"""What a long-lived server adds to the pages: visitors, and models that are warm."""

import os
import secrets
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from fnmatch import fnmatch

import streamlit as st
from starlette.datastructures import URL, MutableHeaders
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from layerwise.core.serving import visitors

_COOKIE = "layerwise-visitor"
_YEAR = 365 * 24 * 3600
_warms = threading.Event()  # only in a real server: a script or a test must not load torch unasked


def has_visitors() -> bool:
    """Also where Streamlit was started by hand on an address that others can reach."""
    is_local = st.get_option("server.address") in visitors.LOOPBACK
    return visitors.MODELS_SETTING in os.environ or not is_local


def identify() -> None:
    """Say who this page is drawn for."""
    visitors.serve(shared=has_visitors())
    if has_visitors():
        cookie = st.context.cookies.get(_COOKIE)
        st.session_state.setdefault("visitor", secrets.token_urlsafe())
        visitors.identify(
            cookie if isinstance(cookie, str) and cookie else st.session_state["visitor"]
        )


def warm(model: str) -> None:
    if _warms.is_set():
        from layerwise.core.serving import warming

        warming.start(model)


@asynccontextmanager
async def warming(_app: object) -> AsyncIterator[None]:
    _warms.set()
    yield


class VisitorCookie(BaseHTTPMiddleware):
    """A visitor's runs are theirs for as long as their browser keeps it."""

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request)
        is_page = "text/html" in response.headers.get("content-type", "")
        if is_page and has_visitors() and _COOKIE not in request.cookies:
            response.set_cookie(_COOKIE, secrets.token_urlsafe(), _YEAR, httponly=True)
        return response


class KnownOrigin:
    """A page may connect from the address that it asks for, or from one of the allowed names.

    A proxy may rewrite Host, and then only Origin has the name that the visitor used. Streamlit's
    own check knows no wildcards, and asks an outside service before it refuses.
    """

    def __init__(self, app: ASGIApp, names: Sequence[str]) -> None:
        self._app, self._names = app, [name.lower() for name in names if name != "*"]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = MutableHeaders(scope=scope) if scope["type"] == "websocket" else None
        if headers is not None and "origin" in headers:
            origin, host = URL(headers["origin"]), headers.get("host")
            if origin.netloc != host and not any(
                fnmatch(origin.hostname or "", x) for x in self._names
            ):
                await WebSocketClose(WS_1008_POLICY_VIOLATION)(scope, receive, send)
                return
            headers["origin"] = f"{origin.scheme}://{host}"
        await self._app(scope, receive, send)
