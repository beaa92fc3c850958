"""The Streamlit app, with the middleware and the background work that the lessons need."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ..engine import jobs
from ..movielens import movielens
from . import static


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


@asynccontextmanager
async def _background(app: st.App) -> AsyncIterator[None]:
    # What is loaded by now stays for good. Without this, each full collection stalls every reply.
    movielens()
    gc.freeze()
    gc.set_threshold(20_000)
    warming = asyncio.create_task(asyncio.to_thread(static.warm_up))
    yield
    jobs.stop()
    await warming


def options() -> dict[str, Any]:
    return {
        "lifespan": _background,
        "middleware": [Middleware(SameOriginOnly), Middleware(static.StaticFiles)],
    }
