"""Reading ratings from the files that people really have. `docs/data.md` lists the forms."""

from .choices import Choices, Reading
from .reading import read_ratings, understand

__all__ = ["Choices", "Reading", "read_ratings", "understand"]
