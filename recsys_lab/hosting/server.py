"""The Streamlit app, with the middleware and the background work that the lessons need."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ..classroom.route import Phones, expire_rooms
from ..engine import jobs
from ..engine.line import Lines
from ..movielens import movielens
from ..state import uploads
from ..widgets import markup
from . import internals, static


class SameOriginOnly:
    """Streamlit would judge a foreign page by asking an outside service for our public address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] == "websocket" else Headers()
        origin = headers.get("origin")
        foreign = (
            origin
            and urlsplit(origin).netloc != headers.get("host")
            and origin not in st.get_option("server.corsAllowedOrigins")
        )
        await (WebSocketClose(1008) if foreign else self.app)(scope, receive, send)


class UploadCookie:
    """Gives each browser the secret that its uploads are kept under. Scripts cannot read it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                framed = st.get_option("server.xsrfCookiePartitioned")
                site = "None; Secure; Partitioned" if framed else "Lax"
                cookie = f"{uploads.COOKIE}={uploads.secret()}; Path=/; HttpOnly; SameSite={site}"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        # Streamlit's page asks for this before it connects, and no cache keeps the answer.
        starting = scope["type"] == "http" and scope["path"].endswith(internals.HEALTH)
        is_new = starting and uploads.COOKIE not in HTTPConnection(scope).cookies
        await self.app(scope, receive, with_cookie if is_new else send)


async def _sweep() -> None:
    while True:
        await asyncio.sleep(uploads.SWEEP_SECONDS)
        internals.drop_closed_sessions()
        markup.forget()
        uploads.sweep(time.time())


@asynccontextmanager
async def _background(app: st.App) -> AsyncIterator[None]:
    # What is loaded by now stays for good. Without this, each full collection stalls every reply.
    movielens()
    gc.freeze()
    gc.set_threshold(20_000)
    warming = asyncio.create_task(asyncio.to_thread(static.warm_up))
    sweeping = asyncio.create_task(_sweep())
    expiring = asyncio.create_task(expire_rooms())
    yield
    sweeping.cancel()
    expiring.cancel()
    jobs.stop()
    await warming


def options() -> dict[str, Any]:
    return {
        "lifespan": _background,
        "middleware": [
            Middleware(SameOriginOnly),
            Middleware(static.StaticFiles),
            Middleware(UploadCookie),
            Middleware(Phones),
            Middleware(Lines),
        ],
    }
