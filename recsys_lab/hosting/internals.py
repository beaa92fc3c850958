"""All that the Python code assumes about Streamlit beyond its documented API.

`streamlit.css` and `streamlit.js` in `assets/web/` are the same for the styles and the scripts.
Check all three when Streamlit is upgraded.
"""

from importlib.resources import files
from pathlib import Path

_FRONTEND = Path(str(files("streamlit"))) / "static"

# Its scripts and styles, by the end of their addresses.
FILES = {
    path.relative_to(_FRONTEND).as_posix(): path
    for path in _FRONTEND.glob("static/*/*")
    if path.suffix in (".js", ".css")
}
# Its page preloads 375 kB of icons. We serve them under another name, for the pages that have any.
ICONS = next(_FRONTEND.glob("static/media/MaterialSymbols-*.woff2"))
