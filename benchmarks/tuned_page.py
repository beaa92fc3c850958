"""The plain page made quick: number boxes, NumPy, figures without Plotly Express, a fragment."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from plain_page import LECTURE, working

# Streamlit's theme styles the charts, so they need not carry a template to be checked and sent.
LAYOUT = {"height": 300, "template": {}}


def similarities(ratings):
    rated, values = ratings.notna().to_numpy(float), np.nan_to_num(ratings.to_numpy())
    squares = values**2 @ rated.T
    return values @ values.T / np.sqrt(squares * squares.T)


def boxes(place):
    """In place of `st.data_editor`, which waits 150 ms before it sends an edit."""

    def box(column, label, rating):
        value = None if np.isnan(rating) else rating
        return column.number_input(label, value=value, step=1.0, label_visibility="collapsed")

    typed = {
        item: [box(column, f"{user}, {item}", rating) for user, rating in LECTURE[item].items()]
        for item, column in zip(LECTURE, place.columns(4), strict=True)
    }
    return pd.DataFrame(typed, LECTURE.index, dtype=float)


@st.fragment
def predictor():
    inputs, steps = st.columns([2, 3])
    ratings = boxes(inputs)
    alike, users = similarities(ratings), list(ratings.index)
    for line in working(ratings, pd.Series(alike[0, 1:], users[1:])):
        steps.latex(line)
    heatmap = go.Heatmap(z=alike[::-1], x=users, y=users[::-1], texttemplate="%{z:.2f}")
    inputs.plotly_chart(go.Figure(heatmap, LAYOUT), key="heatmap")
    inputs.plotly_chart(go.Figure(go.Bar(x=users[1:], y=alike[0, 1:]), LAYOUT), key="bars")


st.set_page_config(layout="wide")
st.title("User-based predictor")
predictor()
