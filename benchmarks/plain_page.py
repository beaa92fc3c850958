"""A yardstick: the user-based predictor written the usual Streamlit way, with nothing tuned."""

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st

LECTURE = pd.DataFrame(
    {"M1": [5, 4, 1, 2], "M2": [3, None, 1, 3], "M3": [None, 5, 3, 4], "M4": [1, 2, 5, 5]},
    index=["U1", "U2", "U3", "U4"],
    dtype=float,
)


def cosine(x, y):
    return x @ y / np.sqrt((x @ x) * (y @ y))


def similarities(ratings):
    def with_everyone(x):
        return ratings.apply(lambda y: cosine(x[both := x.notna() & y.notna()], y[both]), axis=1)

    return ratings.apply(with_everyone, axis=1)


def working(ratings, weights):
    """The lines of LaTeX that predict U1's rating of M3."""
    yield r"\hat{r}_{ui} = \frac{\sum_v sim(u,v)\, r_{vi}}{\sum_v |sim(u,v)|}"
    for user, weight in weights.items():
        shared = ratings.loc[["U1", user]].dropna(axis=1).to_numpy().T
        yield rf"U1 \cdot {user} = " + " + ".join(rf"{x:g} \cdot {y:g}" for x, y in shared)
        yield f"sim(U1, {user}) = {weight:.3f}"
    votes, total = ratings.loc[weights.index, "M3"], weights.abs().sum()
    terms = " + ".join(rf"{w:.3f} \cdot {r:g}" for w, r in zip(weights, votes, strict=True))
    yield rf"\hat{{r}} = \frac{{{terms}}}{{{total:.3f}}} = {weights @ votes / total:.2f}"


if __name__ == "__main__":
    st.set_page_config(layout="wide")
    st.title("User-based predictor")
    inputs, steps = st.columns([2, 3])
    ratings = inputs.data_editor(LECTURE)
    alike = similarities(ratings)
    weights = alike.loc["U1"].drop("U1")
    for line in working(ratings, weights):
        steps.latex(line)
    inputs.plotly_chart(px.imshow(alike, text_auto=".2f", height=300))
    inputs.plotly_chart(px.bar(weights, height=300))
