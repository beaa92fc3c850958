import hashlib
import json
from collections import Counter

import pytest
from msgspec.structs import asdict

from recsys_core.practice import TOPICS, generate
from recsys_core.practice.planted import plant
from recsys_core.working.numbers import percent, shown
from recsys_lab.engine.course import course
from recsys_lab.quiz import bank, progress
from recsys_lab.quiz.exam import exam_questions
from recsys_lab.quiz.opening import calculator_link
from recsys_lab.quiz.progress import Attempt
from tests.lab.browsing import Tab

QUESTION = """
[[question]]
id = "one"
lesson = "similarity"
text = "Why?"
choices = [{ text = "a", why = "A.", right = true }, { text = "b", why = "B." }]
"""


def test_the_bank_covers_every_lesson_and_hides_its_answers():
    questions = list(bank.bank().values())
    assert len(questions) >= 40
    assert {q.lesson for q in questions} == set(course()) - {"", "learn", "quiz"}
    assert len(bank.question_set("lecture")) == 12
    for extreme in (max, min):
        given_away = sum(
            extreme(q.choices[::-1], key=lambda c: len(c.text)).right for q in questions
        )
        assert given_away <= 0.3 * len(questions)
    places = {q.shuffled(0).index(0) for q in questions}
    assert places == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (QUESTION.replace(", right = true", ""), r'question 1 \("one"\): exactly one choice'),
        (QUESTION.replace("similarity", "maths"), 'lesson "maths" is not one of'),
        (QUESTION.replace(', why = "B."', ""), "missing required field `why`"),
        (QUESTION * 2, "question 2.*same id"),
        (QUESTION.replace('"Why?"', '"Why?'), "line 5"),
        ("", r"no \[\[question\]\]"),
    ],
)
def test_a_faulty_bank_names_the_fault(tmp_path, monkeypatch, text, message):
    (tmp_path / "q.toml").write_text(text)
    monkeypatch.setenv(bank.VARIABLE, str(tmp_path / "q.toml"))
    with pytest.raises(ValueError, match=message):
        bank.bank()


def test_a_miss_explains_every_choice_and_links_to_its_lesson():
    tab = Tab("quiz", tab="concepts")
    assert not tab.select(".choices [aria-pressed=true]")
    tab.do("pick_choice", 1)
    assert len(tab.select(".told span")) == 4
    assert tab.select(".note a")[0]["href"].startswith("./user-based")
    assert [attempt.score for attempt in tab.attempts] == [0]


def test_unreadable_input_costs_no_attempt_and_a_second_check_no_second():
    final = generate("cosine", 1).steps[-1].name
    tab = Tab("quiz").do("answer_step", final, value="dunno").do("check_answers")
    assert not tab.attempts
    tab.do("answer_step", final, value="10/sqrt(11*26)").do("check_answers").do("check_answers")
    assert [attempt.score for attempt in tab.attempts] == [1]


def test_hints_come_one_at_a_time():
    tab = Tab("quiz").do("hint")
    assert (len(tab.select(".hint")), len(tab.select(".hint .numbers"))) == (1, 0)
    assert "1×3+3×1+1×4" in tab.do("hint").text(".hint")
    assert "=10" not in tab.text(".hint")
    assert "Open it in the calculator" in tab.do("hint").text()


@pytest.mark.parametrize("topic", TOPICS)
def test_the_calculator_shows_the_problems_own_answer(topic):
    for seed in range(5):
        tab, problem = (
            Tab("quiz", measure="jaccard", k=1, missing="zero", biases=True),
            generate(topic, seed),
        )
        tab.go(calculator_link(tab.view, problem))
        headline = tab.text(".answer .value")[2:]
        assert headline in (percent(problem.value), *(shown(problem.value, n) for n in range(2, 7)))


def test_a_solutions_headline_lasts_only_as_long_as_its_question():
    tab = Tab("quiz")
    tab.go(calculator_link(tab.view, generate("factor_cost", 3)))
    assert "Cost ≈ 28.0938" in tab.reload().do("apply", {"chart": "errors"}).text(".answer")
    assert "U2 on M1" in tab.do("apply", {"cell": (1, 0)}).text(".answer")
    tab.go(calculator_link(tab.view, generate("manhattan", 3)))
    assert "= 0.125" in tab.text(".answer")
    assert "Similarity" not in tab.back_to("user-based").text(".answer h2")


@pytest.mark.parametrize("topic", TOPICS)
def test_a_solution_offers_the_way_back_to_the_students_own_work(topic):
    tab = Tab("quiz")
    for table in ("table", "neighbours", "trial"):
        tab.do("rate", table, 0, 0, value="1")
    own = tab.visitor.settings.changed(sales=(7, 3), stories=[{"text": "my own words"}])
    tab.visitor.move_to(own, typed=True)
    tab.draw().go(calculator_link(tab.view, generate(topic, 1)))
    (taken,) = own.unlike(tab.settings).keys() & {
        "table",
        "neighbours",
        "trial",
        "sales",
        "stories",
    }
    assert tab.reload().press("Go back to it").settings[taken] == own[taken]


def test_a_slip_that_is_missed_is_explained_and_queued():
    planted = plant("pearson", 5)
    tab = Tab("quiz", tab="slips", slip_topic="pearson", slip_problem=5)
    assert planted.why not in tab.text()
    tab.do("pick_step", (planted.place + 1) % 6).do("pick_step", planted.place)
    assert planted.why in tab.text(".told.slip")
    tab.press("Progress").press("Pearson, working 5").press(planted.steps[planted.place].name)
    assert "You found it" in tab.text()
    assert [(one.topic, one.score) for one in tab.attempts] == [("pearson", 0), ("pearson", 1)]
    assert not progress.missed(tab.attempts)


def test_a_mock_exam_is_marked_at_the_end():
    tab, questions = Tab("quiz", tab="exam", exam=7), exam_questions(7)
    tab.do("answer_exam", 1, "0").do("answer_exam", 2, "1").do("answer_exam", 10, value="what")
    assert "question 10 is not a number" in tab.do("finish_exam").text(".notices")
    tab.do("answer_exam", 10, value=f"{questions[9].value:.3f}").do("finish_exam")
    assert "You scored 2 of 10" in tab.text()
    assert len(progress.missed(tab.attempts)) == 8


def test_saved_exams_keep_their_questions():
    """A new topic or question needs an `edition` above 1, or it changes these."""
    papers = map(exam_questions, (*range(20), 99_999))
    asked = [[getattr(q, "id", None) or [q.topic, q.seed] for q in paper] for paper in papers]
    assert hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:12] == "2653c756f23a"


def test_new_exams_draw_on_every_topic_and_lesson():
    seed = Tab("quiz", tab="exam").do("start_exam").settings.quiz.exam
    first = seed - seed % 100_000
    drawn = {question.topic for n in range(40) for question in exam_questions(first + n)}
    assert drawn == {*TOPICS, *(question.topic for question in bank.bank().values())}


def imported(tab, text):
    tab.app().file_uploader[0].set_value(("progress.json", text.encode(), "text/plain")).run()
    return tab.draw()


def attempts(*records):
    return [Attempt(str(at), at, *record) for at, record in enumerate(records)]


def test_mastery_the_weakest_topic_and_the_queue():
    record = attempts(
        ("cosine", "1", 0), ("cosine", "1", 1), ("cosine", "2", 1), ("pearson", "5", 0.25)
    )
    assert progress.mastery(record) == {"cosine": (2, 0.5), "pearson": (1, 0.25)}
    assert progress.weakest(record, TOPICS) == "pearson"
    assert [(one.topic, one.question) for one in progress.missed(record)] == [("pearson", "5")]


@pytest.mark.parametrize(
    "damage",
    [
        lambda t: t[:-5],
        lambda t: t.replace("0.5", "7"),
        lambda t: "[]",
        lambda t: t.replace('"version":1', '"version":2'),
    ],
)
def test_a_damaged_file_is_refused_and_progress_kept(damage):
    tab = Tab("quiz", tab="progress")
    kept = attempts(("cosine", "1", 0.5))
    imported(tab, progress.exported(kept))
    imported(tab, damage(progress.exported(kept)))
    assert "unchanged" in tab.text(".notices")
    assert tab.attempts == kept


def test_one_damaged_entry_in_the_browser_costs_only_itself():
    good = json.dumps({"id": "a", "at": 1, "topic": "cosine", "question": "1", "score": 1})
    tab = Tab(
        "quiz", {"attempt/1/a": good, "attempt/1/b": "{", "work/1/exam-0": "["}, tab="progress"
    )
    assert "100%" in tab.text(".mastery")


def test_a_file_past_the_limit_names_it():
    text = progress.exported([]).replace(
        "[]", json.dumps([asdict(*attempts(("a", "1", 1)))] * 10_001)
    )
    tab = imported(Tab("quiz", tab="progress"), text)
    assert "10,001 attempts, and the limit is 10,000" in tab.text(".notices")


def test_a_set_ends_with_a_score_and_a_second_pass_counts():
    questions, tab = bank.question_set("lecture"), Tab("quiz", tab="concepts")
    for right, score in ((False, "0 of 12"), (True, "12 of 12")):
        for question in questions:
            assert not tab.select(".score")
            tab.press(next(choice.text for choice in question.choices if choice.right == right))
            if question is not questions[-1]:
                tab.press("Next question →")
        assert f"You got {score} right." in tab.text(".note")
        given = next(choice.text for choice in questions[-2].choices if choice.right == right)
        assert f"{given} (your answer)" in tab.press("← Back").text()
        tab.press("Next question →").press("Start again")
    tries = {topic: one.tries for topic, one in progress.mastery(tab.attempts).items()}
    assert tries == {topic: 2 * n for topic, n in Counter(q.topic for q in questions).items()}


def test_a_half_done_problem_waits_while_another_topic_is_looked_at():
    tab = Tab("quiz", topic="cosine", problem=7).do("answer_step", "Dot product", value="12")
    assert not tab.do("new_problem", "jaccard").settings.quiz.answers
    quiz = tab.reload().do("new_problem", "cosine").settings.quiz
    assert (quiz.problem, quiz.answers) == (7, (("Dot product", "12"),))
    assert not tab.press("New problem").settings.quiz.answers
    assert not tab.do("new_problem", "jaccard").do("new_problem", "cosine").settings.quiz.answers


def test_choosing_its_topic_under_progress_does_not_skip_a_half_done_problem():
    tab = Tab("quiz", topic="cosine", problem=7).do("answer_step", "Dot product", value="12")
    quiz = tab.press("Progress").press("Cosine").settings.quiz
    assert (quiz.tab, quiz.problem, quiz.answers) == ("problems", 7, (("Dot product", "12"),))


def test_a_half_done_problem_is_kept_until_it_is_finished():
    tab = Tab("quiz", topic="cosine", problem=7).do("answer_step", "Dot product", value="12")
    tab.do("check_answers").do("hint")
    later = Tab("similarity", tab.stored).press("Your work")
    quiz = later.press("Cosine, problem 7, with 1 answer").settings.quiz
    assert (later.page, quiz.marked, quiz.hints) == ("quiz", (("Dot product", "12"),), 1)
    later.do("answer_step", generate("cosine", 7).asked[-1], value="0.5").do("check_answers")
    assert "Your work" not in later.reload().do("new_problem", "jaccard").text(".tools")
