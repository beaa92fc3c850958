"""The pages as Streamlit scripts, an instructor's own page, and results outside the app."""

import shutil

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from recsys_core import Ratings, factorize, predict, recommend, similarity, tfidf
from recsys_core.evaluation import evaluate
from recsys_lab import frame, plot
from recsys_lab.engine import course
from recsys_lab.movielens import movielens
from recsys_lab.paths import SITE

EXAMPLE = SITE / "docs" / "My_lesson.py"


@pytest.mark.parametrize("address", course.pages())
def test_every_page_is_a_script_that_runs_alone(address):
    app = AppTest.from_file(course.pages()[address].path, default_timeout=60).run()
    assert not app.exception
    assert app.title or address in ("learn", "data")  # whose components draw their titles


def test_the_documented_addresses_stay():
    documented = "long-tail similarity user-based item-based content-based factorization"
    assert {"", *documented.split(), "baseline", "cold-start", "compare", "quiz", "recap"} <= set(
        course.course()
    )


def test_scripts_dropped_in_are_found_whatever_they_hold(tmp_path, monkeypatch):
    shutil.copytree(course.FOLDER, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(course, "FOLDER", tmp_path)
    before = course.pages()
    for name in ("My_lesson.py", "1_Quiz.py", "Week 3 (draft).py", "_helpers.py"):
        (tmp_path / name).write_text("this is not Python")
    added = {a: page.title for a, page in course.pages().items() if page not in before.values()}
    assert added == {"my-lesson": "My lesson", "quiz-2": "Quiz", "week-3-draft": "Week 3 (draft)"}
    app = AppTest.from_string("import app; app.main()", default_timeout=30).run()
    assert not app.exception


def test_the_example_page_runs():
    app = AppTest.from_file(EXAMPLE, default_timeout=30).run()
    # Bo's cosine is 46/√(50×45) and Di's 24/√(34×18): (0.96977×5 + 0.97014×4) / 1.93991.
    assert "4.4999" in app.get("bidi_component")[0].proto.json
    assert "= 4<" in app.slider[0].set_value(1).run().get("bidi_component")[0].proto.json
    assert EXAMPLE.read_text("utf-8") in (SITE / "docs" / "architecture.md").read_text("utf-8")


def test_frames(lecture):
    assert frame(lecture).loc["U2"].fillna(0).to_dict() == {"M1": 4, "M2": 0, "M3": 5, "M4": 2}
    assert frame(recommend(lecture, "U1", method="popular")).loc[1, ["item", "score"]].tolist() == [
        "M3",
        3,
    ]
    assert (
        frame(similarity(lecture, "M1", "M2", "items")).set_index("step").value["Dot product"] == 22
    )
    run = factorize(Ratings.from_matrix([[5]]), 1, 0.1, 0.5, 1, start=([[1]], [[2]]))
    assert frame(run).loc[0].to_dict() == {"cost": 5.75, "fit": 4.5, "penalty": 1.25}
    assert frame(tfidf([[2, 1], [0, 1]])).iloc[0, 0] == pytest.approx(2 * np.log(2))
    with pytest.raises(ValueError, match="not a str"):
        frame("U1")


def test_reports_make_one_table_and_one_figure():
    reports = {name: evaluate(movielens(), name) for name in ("mean", "popular")}
    table = frame(reports)
    pd.testing.assert_index_equal(table.index, pd.Index(["mean", "popular"], name="method"))
    assert table.rmse["mean"] == pytest.approx(movielens().by_user.values.std(), abs=0.02)
    assert [trace.name for trace in plot(reports).data] == ["Global mean", "Popularity"]


def test_plots_are_the_lessons_own(lecture):
    assert plot(predict(lecture, "U1", "M3")).data[-1].x == (5, 3, 4)
    assert "22.9°" in plot(similarity(lecture, "M1", "M2", "items")).to_json().replace(
        "\\u00b0", "°"
    )
    run = factorize(Ratings.from_matrix([[5]]), 1, 0.1, 0.5, 1, start=([[1]], [[2]]))
    assert plot(run).data[0].y[:2] == pytest.approx((5.75, 1.59**2 / 2 + (1.55**2 + 2.2**2) / 4))
    assert plot(recommend(lecture, "U1", method="popular")).data[0].x == (3,)
    assert [y for bars in plot(lecture).data[:4:2] for y in bars.y[1::6]] == [4, 4, 3, 3]
    nothing = predict(Ratings.from_matrix([[5, None], [4, None]]), "U1", "M2")
    assert plot(nothing).layout.annotations[0].text == "Nobody has rated M2."
