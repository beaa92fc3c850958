"""Two elements for anyone's own Streamlit page."""

from typing import Any

import streamlit as st

from recsys_core import Ratings, RefusalError
from recsys_core.ratings import Scale
from recsys_core.working.steps import Worked

from .engine.bridge import component
from .forms.fields import plain
from .notebook import frame
from .widgets.markup import tag
from .widgets.parts import cells_used
from .widgets.working import headline, step_list


def matrix_editor(start: Any, scale: Scale = (1, 5), key: str | None = None) -> Ratings:
    """An editable matrix, from a DataFrame, rows or Ratings. An empty cell is not rated."""
    first = start if isinstance(start, Ratings) else Ratings.from_matrix(start, scale=scale)
    low, high = first.scale
    rating = st.column_config.NumberColumn(min_value=low, max_value=high)
    columns = dict.fromkeys(first.items, rating)
    edited = st.data_editor(frame(first), column_config=columns, placeholder="?", key=key)
    try:
        return Ratings.from_matrix(edited.to_numpy(), first.users, first.items, first.scale)
    except RefusalError as error:
        st.error(plain(str(error)))
        st.stop()


def show(result: Any, key: str | None = None) -> None:
    """The answer and its steps, which light the cells that they use. Other results are tables."""
    worked = getattr(result, "working", result)
    if not isinstance(worked, Worked):
        st.dataframe(frame(result))
        return
    answer = headline(worked.last_step.name, worked.value, worked.reason)
    html = tag("div.lab", tag("div.card", cells_used(worked), answer, step_list(worked.steps)))
    component("shown")(data=str(html), key=key)
