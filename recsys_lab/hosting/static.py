"""Scripts and styles, compressed once for everyone.

Starlette's GZipMiddleware compresses again for each request, which takes a minute of processor
time when 300 students arrive together.
"""

import gzip
import hashlib
import threading
from importlib.resources import files
from pathlib import Path

import brotli
from cachetools import LRUCache, cached
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..paths import ASSETS
from . import internals

_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_TYPES[".svg"] = "image/svg+xml"


_OURS = {path.name: path for path in sorted((ASSETS / "web").iterdir()) if path.suffix in _TYPES}
_OURS["plotly.js"] = Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
_OURS["icons.woff2"] = internals.ICONS
# The folder's name changes with its contents, so browsers may keep the files for ever.
FOLDER = "lab/" + hashlib.sha256(b"".join(p.read_bytes() for p in _OURS.values())).hexdigest()[:10]
_FILES = internals.FILES | {f"{FOLDER}/{name}": path for name, path in _OURS.items()}

STYLE = f'<style>@import "{FOLDER}/streamlit.css";</style>'
SCRIPT = f'<script type="module" src="{FOLDER}/streamlit.js"></script>'
ICON = _OURS["icon.svg"].read_text("utf-8")


def loader(script: str) -> str:
    """A component's code. The address first loaded gives the app's prefix, if it has one."""
    return f"""
    const [{{ name }}] = performance.getEntriesByType("navigation");
    const script = import(new URL("{FOLDER}/{script}.js", name));
    export default async (component) => (await script).receive(component);
    """


@cached(LRUCache(32_000_000, getsizeof=len), condition=threading.Condition())
def _body(path: Path, encoding: str) -> bytes:
    data = path.read_bytes()
    if encoding == "br":
        return bytes(brotli.compress(data, quality=9))
    return gzip.compress(data) if encoding == "gzip" else data


def warm_up() -> None:
    for encoding in ("br", "gzip"):
        _body(_OURS["plotly.js"], encoding)


class StaticFiles:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The last three parts name a file, under any prefix.
        name = "/".join(scope["path"].split("/")[-3:]) if scope["type"] == "http" else ""
        if name.endswith(internals.ICONS.name):
            return await Response(status_code=204)(scope, receive, send)
        path = _FILES.get(name)
        if path is None:
            return await self.app(scope, receive, send)
        accepted = Headers(scope=scope).get("accept-encoding", "")
        encoding = next((name for name in ("br", "gzip") if name in accepted), "identity")
        headers = {
            "cache-control": "public, max-age=31536000, immutable",
            "content-encoding": encoding,
            "vary": "accept-encoding",
        }
        body = await run_in_threadpool(_body, path, encoding)
        await Response(body, headers=headers, media_type=_TYPES[path.suffix])(scope, receive, send)
        return None
