"""Which paths there are: the server's, and those that an instructor keeps in their browser."""

import hashlib
import json
import os
import pathlib
from typing import Any

from recsys_core import RefusalError

from ..paths import ASSETS
from ..state.settings import defaults
from ..state.storage import Storage
from ..state.visitor import Visitor
from .path import VERSION, Path, Stop, read_path

VARIABLE = "RECSYS_LAB_PATH"
PATHS, PLACE = "path/1/", "place/1/"
FIRST = "^"  # in place of a scene's id, for a link that does not know the path
_EMPTY = f'version = {VERSION}\ntitle = "My path"\n'


def served_text() -> str:
    file = pathlib.Path(os.environ.get(VARIABLE) or ASSETS / "paths" / "course.toml")
    try:
        return file.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise RefusalError(f"The path file {file.name} cannot be read.") from error


def own_texts(storage: Storage) -> dict[str, str]:
    """By name. A name follows the content, so loading a path never overwrites another."""
    return {key.removeprefix(PATHS): text for key, text in storage.read(PATHS, str).items()}


def current_text(visitor: Visitor) -> str:
    name = visitor.settings.learn.path
    own = own_texts(visitor.storage).get(name) if name else served_text()
    if own is None:
        raise RefusalError(
            "That path is kept in another browser. Load its file below to use it here."
        )
    return own


def current_path(visitor: Visitor) -> Path:
    return read_path(current_text(visitor))


def current_stop(visitor: Visitor) -> Stop | None:
    wanted, path = visitor.settings.learn.scene, current_path(visitor)
    return path.stops[0] if wanted == FIRST else path.stop_called(wanted)


def to_scene(scene: str) -> dict[str, Any]:
    return defaults("beat", "typed", "reply", "tried", "opened_number") | {"scene": scene}


def own_titles(storage: Storage) -> dict[str, str]:
    paths = {name: read_path(text) for name, text in own_texts(storage).items()}
    return {name: f"{p.title}, ending “{p.stops[-1].scene.title}”" for name, p in paths.items()}


def last_place(visitor: Visitor) -> str | None:
    key = PLACE + visitor.settings.learn.path
    return visitor.storage.read(key, str).get(key)


def keep_place(visitor: Visitor) -> None:
    if stop := visitor.settings.learn.scene and current_stop(visitor):
        visitor.storage.put(PLACE + visitor.settings.learn.path, stop.id)


def keep(storage: Storage, text: str) -> str:
    name = hashlib.sha256(text.encode()).hexdigest()[:12]
    storage.put(PATHS + name, text)
    return name


def add_scene(storage: Storage, to: str, **scene: str) -> str:
    """Add a scene to the end of a kept path, or start one. Gives the path's new name."""
    # A JSON string is a TOML string too.
    lines = (
        f"{key} = {json.dumps(text, ensure_ascii=False)}\n" for key, text in scene.items() if text
    )
    text = f"{own_texts(storage).get(to, _EMPTY).rstrip()}\n\n[[scene]]\n{''.join(lines)}"
    read_path(text)
    storage.remove(PATHS + to)
    return keep(storage, text)
