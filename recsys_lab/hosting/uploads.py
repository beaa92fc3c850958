"""Receiving a visitor's file, and dropping it when they leave."""

import asyncio
import gc
from weakref import WeakKeyDictionary

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from streamlit.runtime import Runtime

from ..files import MOST_BYTES
from ..files.cells import clean_name
from ..state.visitor import Draft, Visitor

GRACE_SECONDS = 30  # long enough for a dropped connection to come back
MOST_HELD_BYTES = 1_500_000_000
_BYTES_PER_RATING = 120  # both sorted copies, and what the lessons remember about them

sessions: WeakKeyDictionary[Visitor, str] = WeakKeyDictionary()


def _held(visitor: Visitor) -> int:
    # A file's preview takes about three times the file.
    draft = 4 * (len(visitor.draft.ratings) + len(visitor.draft.titles or b""))
    return draft + _BYTES_PER_RATING * len(visitor.upload or ())


async def receive(request: Request) -> Response:
    """The key in the address is a secret that only the visitor's own page knows."""
    visitors = [ref() for ref in sessions.keyrefs()]
    visitor = next((v for v in visitors if v and v.key == request.path_params["key"]), None)
    if visitor is None:
        return PlainTextResponse("The connection was lost. Choose the file again.", 404)
    if sum(_held(other) for other in visitors if other and other is not visitor) > MOST_HELD_BYTES:
        return PlainTextResponse("The server is full of other uploads. Try again soon.", 503)
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > MOST_BYTES:
                return PlainTextResponse("The file is larger than the limit of 64 MB.", 413)
    except ClientDisconnect:
        return Response(status_code=400)
    if not data:
        return PlainTextResponse("The file is empty.", 400)
    if request.query_params.get("slot") == "titles":
        visitor.draft.titles, visitor.draft.readings = bytes(data), {}
    else:
        name = clean_name(request.query_params.get("name", ""))[:80]
        waiting = None if visitor.draft.ratings else visitor.draft.titles
        visitor.draft = Draft(bytes(data), waiting, name or "Your file")
    return Response(status_code=204)


async def forget_the_departed() -> None:
    """Streamlit keeps a closed session until another one closes, which is too long for a file."""
    missing: set[str] = set()
    while True:
        await asyncio.sleep(GRACE_SECONDS)
        missing = sweep(missing)


def sweep(missing_before: set[str]) -> set[str]:
    holders = (visitor for ref in sessions.keyrefs() if (visitor := ref()) and _held(visitor))
    gone = [v for v in holders if not Runtime.instance().is_active_session(sessions[v])]
    for visitor in gone:
        if visitor.key in missing_before:
            visitor.forget_uploads()
    gc.collect()  # closed sessions and old workings hold cycles, which Python is slow to look for
    return {visitor.key for visitor in gone}
