"""Reading ratings from the files that people really have. `docs/data.md` lists the forms."""

import warnings
from os import PathLike
from typing import Any

from recsys_core.ratings import Ratings, Scale
from recsys_core.working.refusal import RefusalError, check_choice

from .choices import Choices

File = str | PathLike[str]


def read_ratings(
    path: File, titles: File | None = None, scale: Scale | None = None, **choices: Any
) -> Ratings:
    """Where the Data page would ask, a ValueError names which of the `Choices` settles it."""
    from .reading import bytes_of, understand  # background jobs should not wait for pandas

    for name in choices.keys() - Choices._fields:
        raise RefusalError(f'There is no option "{name}". Options: {", ".join(Choices._fields)}.')
    for name in ("swap", "zero_is_unrated", "implicit", "multiline", "skip_broken", "anyway"):
        check_choice(name, choices.get(name), (True, False, None))
    check_choice("layout", choices.get("layout"), ("long", "wide", None))
    names = None if titles is None else bytes_of(titles)
    reading = understand(bytes_of(path), names, Choices(scale, **choices))
    if reading.ratings is None:
        raise reading.obstacle or RefusalError
    for caution in reading.cautions:
        warnings.warn(caution, stacklevel=2)
    return reading.ratings
