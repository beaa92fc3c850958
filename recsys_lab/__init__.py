"""The app. `frame` and `plot` serve a notebook; `show` and `matrix_editor`, a Streamlit script."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .elements import matrix_editor, show
    from .notebook import frame, plot

__all__ = ["frame", "matrix_editor", "plot", "show"]


def __getattr__(name: str) -> object:
    """On first use, so that a background job loads neither Plotly nor Streamlit."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".notebook" if name in ("frame", "plot") else ".elements"
    return getattr(import_module(module, __name__), name)
