"""Choose the ratings that the lessons use."""

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core import RefusalError
from recsys_core.working.numbers import shown
from recsys_lab.actions import choosing, data_choice
from recsys_lab.engine import jobs
from recsys_lab.engine.bridge import current_visitor, switch_to
from recsys_lab.files import Choices, understand
from recsys_lab.forms.fields import plain
from recsys_lab.movielens import CREDIT
from recsys_lab.state import work
from recsys_lab.state.examples import EXAMPLES

visitor = current_visitor()
lesson = visitor.page or "user-based"

st.title("Choose the data", anchor=False)
if st.button("← Back to the lesson"):
    switch_to(lesson)
ready, pasting, uploading = st.columns(3, gap="medium")

with ready:
    st.header("Ready to use", anchor=False)
    for piece in work.pieces(visitor.storage, "table")[:3]:
        if st.button(plain(piece.title), key=piece.key, width="stretch"):
            choosing.restore(visitor, piece.key)
            switch_to(lesson)
    titles = {name: example.title for name, example in EXAMPLES.items()}
    titles["movielens"] = "MovieLens: 100,004 real ratings"
    titles |= {"upload": plain(visitor.upload_name)} if visitor.upload else {}
    for name, title in titles.items():
        if st.button(title, key=name, width="stretch"):
            data_choice.use_data(visitor, name)
            switch_to(lesson)
    st.caption(CREDIT)

pasting.header("Paste a table", anchor=False)
pasted = pasting.text_area(
    "Copy cells from a spreadsheet and paste them here",
    height=160,
    placeholder="\tUp\tHeat\nAna\t5\t3\nBo\t4\t",
)
uploading.header("Upload a file", anchor=False)
file = uploading.file_uploader("Ratings: CSV, TSV, dat, xlsx or zip")
titles_file = uploading.file_uploader("Titles, such as movies.csv (optional)")
uploading.caption("Up to 2 million ratings and 64 MB. Only you see it.")
if not (file or pasted.strip()):
    st.stop()

preview, corrections = st.columns([3, 2], gap="medium")
with corrections:
    st.header("Not right? Correct it", anchor=False)
    layouts = {"Work it out": None, "Wide: a matrix": "wide", "Long: user, item, rating": "long"}
    headers = {"Work it out": None, "Names the columns": True, "Is already ratings": False}
    choices = Choices(
        layout=layouts[st.selectbox("Layout", layouts)],  # type: ignore[arg-type]
        header=headers[st.selectbox("First row", headers)],
        swap=st.checkbox("Swap users and items (items are in the rows)"),
        zero_is_unrated=st.checkbox("0 means not rated"),
    )
    low, high = (st.number_input(f"{end} rating", value=None) for end in ("Lowest", "Highest"))

with preview:
    name = file.name if file else "Pasted table"
    st.header(f"What was understood from {plain(name)}", anchor=False)
    try:
        data = file.getvalue() if file else pasted.encode(errors="replace")
        with st.spinner("Reading…"):
            reading = jobs.wait_for(
                visitor, understand, data, titles_file and titles_file.getvalue(), choices
            )
        r = data_choice.scaled(reading.ratings, low, high)
        st.write(f"**{r.summary}, on a scale from {shown(r.scale[0])} to {shown(r.scale[1])}.**")
        st.write("\n".join(f"- {plain(note)}" for note in reading.notes))
        st.dataframe(
            pd.DataFrame(
                r.block(np.arange(len(r.users))[:6], np.arange(len(r.items))[:8]),
                r.users[:6],
                r.items[:8],
            ),
            placeholder="?",
        )
        if st.button("Use these ratings", type="primary"):
            data_choice.use_ratings(visitor, r, name)
            switch_to(lesson)
    except RefusalError as error:
        st.warning(f"{plain(str(error))} Your current data is unchanged.")
