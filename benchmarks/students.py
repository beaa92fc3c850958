"""Simulated students, who use Streamlit's websocket and the lesson's own, as a browser does."""

import json
import secrets
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from recsys_lab.engine.line import PATH
from recsys_lab.movielens import movielens
from recsys_lab.state import links
from recsys_lab.state.settings import DEFAULT


def _rating(table):
    return lambda random: {
        "do": "rate",
        "args": [table, random.randrange(4), random.randrange(2)],
        "value": str(random.randint(2, 10) / 2),
    }


def _setting(name, values):
    return lambda random: {"do": "apply", "args": [{name: random.choice(values)}]}


def _star(random):
    return {
        "do": "rate_item",
        "args": [movielens().items[random.randrange(40)], random.randint(1, 5)],
    }


def _story(random):
    return {
        "do": "edit_story",
        "args": [random.randrange(3), "rating"],
        "value": str(random.randint(1, 5)),
    }


# Each page, the lesson that a student opens it on, and the edit that they keep making.
HABITS = [
    ("", {}, _setting("theme", ["light", "dark"])),
    ("long-tail", {}, _setting("shelf", range(1, 9000))),
    ("similarity", {}, _rating("table")),
    ("user-based", {}, _rating("table")),
    ("item-based", {}, _rating("table")),
    ("content-based", {}, _story),
    ("baseline", {}, _rating("table")),
    ("factorization", {}, _rating("table")),
    ("cold-start", {"newcomer": True}, _star),
    ("compare", {}, _rating("trial")),
    ("quiz", {}, _setting("problem", range(100_000))),
    ("recap", {}, _setting("theme", ["light", "dark"])),
    ("user-based", {"data": "movielens"}, _setting("k", range(1, 100))),
]


class Student:
    def __init__(self, port, page="", changes=None):
        self.port, self.page, self.widget, self.script = port, page, None, ""
        self.fragment, self.from_line = "", {}
        self.link, self.reply = links.encode(DEFAULT.changed(**changes or {})), {}

    async def __aenter__(self):
        self.socket = await self._connect("/_stcore/stream", subprotocols=["streamlit"])
        await self._rerun(self._message())
        self.line = await self._connect(PATH) if self.reply else None
        return self

    async def __aexit__(self, *error):
        for socket in filter(None, (self.socket, self.line)):
            await socket.close()

    def _connect(self, path, **options):
        options |= {"max_size": None, "compression": None, "open_timeout": 60, "proxy": None}
        return connect(f"ws://127.0.0.1:{self.port}{path}", **options)

    async def send(self, event):
        """The seconds until the whole reply has come."""
        began = time.perf_counter()
        sent = {"id": secrets.token_hex(4), "link": self.link, "events": [event]}
        # As a browser does: what it stores goes once, and later only which changes it has made.
        sent |= {"revision": self.reply["revision"]} if self.reply["answers"] else {"stored": {}}
        await self.line.send(json.dumps(sent | {"tab": self.reply["tab"]}))
        parts = json.loads(await self.line.recv())
        if "declined" in parts:
            message = self._message()
            widget = message.rerun_script.widget_states.widgets.add()
            widget.id = f"$$STREAMLIT_INTERNAL_KEY_{self.widget}__events"
            widget.json_trigger_value = json.dumps([{"event": "message", "value": sent}])
            await self._rerun(message)
        else:
            self.from_line |= parts
            self.reply, self.link = self.from_line, self.from_line["link"]
        if self.reply["answers"] != sent["id"] or "This cannot be shown" in self.reply["html"]:
            raise RuntimeError(f"a bad reply on /{self.page}")
        return time.perf_counter() - began

    async def edit_plain_page(self, random):
        message = self._message()
        rating = random.randint(2, 10) / 2
        edits = {"edited_rows": {"0": {"M1": rating}}, "added_rows": [], "deleted_rows": []}
        value = {"double_value": rating} if self.fragment else {"string_value": json.dumps(edits)}
        message.rerun_script.widget_states.widgets.add(id=self.widget, **value)
        return await self._rerun(message)

    def _message(self):
        message = BackMsg()
        message.rerun_script.page_name = self.page
        message.rerun_script.page_script_hash = self.script
        message.rerun_script.fragment_id = self.fragment
        message.rerun_script.query_string = self.link and f"s={self.link}"
        return message

    async def _rerun(self, message):
        began = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while True:
            received = ForwardMsg.FromString(await self.socket.recv())
            element = received.delta.new_element
            kind = element.WhichOneof("type")
            if received.HasField("navigation"):
                self.script = received.navigation.page_script_hash
            if kind == "exception":
                raise RuntimeError(element.exception.message)
            if kind == "dataframe":
                self.widget = element.dataframe.id
            if kind == "number_input" and element.number_input.label == "U1, M1":
                self.widget, self.fragment = element.number_input.id, received.delta.fragment_id
            if kind == "bidi_component":
                self.widget, self.fragment = element.bidi_component.id, received.delta.fragment_id
                if element.bidi_component.bytes:  # a phone's page is sent nothing
                    self.reply = json.loads(element.bidi_component.bytes)
                    self.link = self.reply["link"]
            if received.HasField("script_finished"):
                return time.perf_counter() - began
