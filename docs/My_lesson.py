"""Copy this file into pages/, and it appears in the navigation. The ratings are invented."""

import pandas as pd
import streamlit as st

from recsys_core import predict
from recsys_lab import matrix_editor, plot, show

START = pd.DataFrame(
    [[5, 3, 4, None], [4, 2, 5, 5], [1, 5, 2, 1], [3, 3, None, 4]],
    index=["Ana", "Bo", "Cy", "Di"],
    columns=["Heat", "Alien", "Jaws", "Up"],
)

st.title("Will Ana like Up?")
inputs, working = st.columns(2)
with inputs:
    ratings = matrix_editor(START)
    k = st.slider("Neighbours", 1, 3, value=2)

result = predict(ratings, "Ana", "Up", k=k)
inputs.plotly_chart(plot(result))
with working:
    show(result)
