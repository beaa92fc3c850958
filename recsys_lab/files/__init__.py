"""Reading ratings from the files that people really have. `docs/data.md` lists the forms."""

from .layout import Choices
from .reading import Reading, read_ratings, understand
from .rows import MOST_BYTES, check_size

__all__ = ["MOST_BYTES", "Choices", "Reading", "check_size", "read_ratings", "understand"]
