"""Phones talk to this route, and not through a Streamlit rerun: 600 of those take seconds.

A phone that has nothing to say is held until its room changes, so waiting costs next to nothing.
"""

import asyncio
from contextlib import suppress

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from . import rooms
from .phone import Call, respond

PATH = "/lab/class"
HOLD_SECONDS, LOOK_SECONDS, LONGEST_CALL = 8, 0.2, 4_000

_watchers: dict[tuple[str, int], asyncio.Task[None]] = {}


async def _until_changed(code: str, seen: int) -> None:
    """Another replica may make the change, so look in the database: one task for a room."""
    try:
        while (room := rooms.with_code(code)) and room.revision == seen:
            await asyncio.sleep(LOOK_SECONDS)
    finally:
        del _watchers[code, seen]


async def _reply(request: Request) -> Response:
    if not 0 < int(request.headers.get("content-length", 0)) <= LONGEST_CALL:
        return Response(status_code=413)
    try:
        call = msgspec.json.decode(await request.body(), type=Call)
    except (msgspec.DecodeError, ClientDisconnect):
        return Response(status_code=400)
    room = rooms.with_code(call.code) if call.seen else None
    if room and room.revision == call.seen and rooms.member(room, call.key):
        watched = call.code, call.seen
        if watched not in _watchers:
            _watchers[watched] = asyncio.create_task(_until_changed(*watched))
        changed, _ = await asyncio.wait([_watchers[watched]], timeout=HOLD_SECONDS)
        if not changed:
            return Response(status_code=204)
    address = request.client.host if request.client else ""
    # Only the working of a prediction takes long enough to hold up the other phones.
    slow = call.do == "about_me"
    screen = await run_in_threadpool(respond, call, address) if slow else respond(call, address)
    return Response(msgspec.json.encode(screen), media_type="application/json")


class Phones:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        ours = (
            scope["type"] == "http" and scope["method"] == "POST" and scope["path"].endswith(PATH)
        )
        handler = await _reply(Request(scope, receive)) if ours else self.app
        await handler(scope, receive, send)


async def expire_rooms() -> None:
    while True:
        with suppress(ValueError):  # a file of a newer version is not ours to tidy
            await asyncio.to_thread(rooms.expire)
        await asyncio.sleep(3600)
