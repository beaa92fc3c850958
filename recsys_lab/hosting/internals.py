"""All that the Python code assumes about Streamlit beyond its documented API.

`streamlit.css` and `streamlit.js` in `assets/web/` are the same for the styles and the scripts.
Check all three when Streamlit is upgraded.
"""

from importlib.resources import files
from pathlib import Path
from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

_FRONTEND = Path(str(files("streamlit"))) / "static"

# Its scripts and styles, by the end of their addresses.
FILES = {
    path.relative_to(_FRONTEND).as_posix(): path
    for path in _FRONTEND.glob("static/*/*")
    if path.suffix in (".js", ".css")
}
HEALTH = "/_stcore/health"
# Its page preloads 375 kB of icons. We serve them under another name, for the pages that have any.
ICONS = next(_FRONTEND.glob("static/media/MaterialSymbols-*.woff2"))


def forget_uploaded_files() -> None:
    """It would hold this session's files until the session ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def drop_closed_sessions() -> None:
    """It would keep a closed tab's session past its two minutes, until another tab closes."""
    sessions: Any = Runtime.instance()
    sessions._session_mgr._session_storage._cache.expire()
