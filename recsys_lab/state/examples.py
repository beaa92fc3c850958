"""The published examples, each with the conventions that its source uses."""

from typing import Any

import msgspec

from ..paths import ASSETS
from .table import Table


class Example(msgspec.Struct, frozen=True):
    title: str
    table: Table
    settings: dict[str, Any]
    item_based: dict[str, Any] = {}  # where the source's item-based working differs


EXAMPLES = msgspec.json.decode((ASSETS / "examples.json").read_bytes(), type=dict[str, Example])
LECTURE = EXAMPLES["lecture"].table
LECTURE_CELLS = {"users": (0, 2), "items": (0, 0)}  # what its Problems 1 and 3 predict
