"""Where app.py, the pages and the assets are: inside a wheel's package, or beside a checkout's."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"
