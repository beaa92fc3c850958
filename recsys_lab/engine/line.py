"""A websocket for the edits that change nothing but the lesson.

Streamlit's rerun costs more than the lesson itself, and more with each open tab. Any message can
still go through Streamlit, and the browser sends it there whenever this line cannot answer.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

import msgspec
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..charts.figure import encode
from ..state.visitor import Visitor
from . import jobs
from .exchange import Message, receive, reply
from .shell import Lesson
from .turns import in_turn, waits_apart
from .view import View

PATH = "/lab/line"
Parts = dict[str, bytes]  # of a reply, each as JSON


@dataclass
class Line:
    """What Streamlit last drew in a tab. It lasts as long as that tab's session holds it."""

    visitor: Visitor
    lesson: Lesson
    origin: str
    is_enough: Callable[[], bool]  # whether the lesson is all that must be drawn


lines: WeakValueDictionary[str, Line] = WeakValueDictionary()  # by the visitor's `tab`


def _answer(visitor: Visitor, message: Message, apart: bool) -> Parts | None:
    """None if the reply has to come from Streamlit."""
    if not visitor.lock.acquire(blocking=False):  # a rerun has it, and may be waiting for its turn
        return None
    try:
        if (line := lines.get(visitor.tab)) is None:
            return None
        receive(visitor, message)
        if not line.is_enough() or waits_apart(visitor) != apart:
            return None
        said = reply(View(visitor, visitor.page or "", line.origin), line.lesson, asked=True)
        return {name: encode(part) for name, part in said.items()}
    finally:
        visitor.lock.release()


async def _patient_answer(message: Message) -> Parts | None:
    while line := lines.get(message.tab):
        visitor = line.visitor
        turn = in_turn(visitor, _answer, visitor, message, waits_apart(visitor))
        parts = await asyncio.wrap_future(turn)
        waiting = parts and parts["waiting"] == encode(True)
        if not (waiting and await asyncio.to_thread(jobs.ends_soon, visitor)):
            return parts
    return None


async def _talk(socket: WebSocket) -> None:
    await socket.accept()
    sent: dict[str, int] = {}
    async for text in socket.iter_text():
        message = msgspec.json.decode(text, type=Message)
        parts = await _patient_answer(message)
        if parts is None:
            await socket.send_bytes(encode({"declined": message.id}))
            continue
        # A page that is waiting for a job would otherwise be sent whole, three times a second.
        before, sent = sent, {name: hash(part) for name, part in parts.items()}
        new = {name: msgspec.Raw(parts[name]) for name in parts if sent[name] != before.get(name)}
        await socket.send_bytes(encode(new))


class Lines:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket" or not scope["path"].endswith(PATH):
            return await self.app(scope, receive, send)
        with suppress(WebSocketDisconnect, msgspec.DecodeError):
            await _talk(WebSocket(scope, receive, send))
        return None
