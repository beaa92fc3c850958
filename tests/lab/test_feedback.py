from recsys_lab.quiz.exam import exam_questions, exam_score
from tests.lab.browsing import Tab


def checked(topic, number, answers):
    tab = Tab("quiz", topic=topic, problem=number)
    for name, typed in answers.items():
        tab.do("answer_step", name, value=typed)
    tab.do("check_answers")
    return tab


def test_an_exam_accepts_rounded_working():
    assert exam_score(exam_questions(96)[5], "2.97") == 1  # 5.79 / 1.95


def test_no_cause_blames_a_step_that_was_marked_right():
    # 10 / (11 × 26) leaves out both square roots.
    final = {"Similarity of U1 and U2": "0.035"}
    assert "square root" in checked("cosine", 1, final).select(".diagnosis")[0].text
    lengths = {"Length of U1": "3.32", "Length of U2": "5.10"}
    tab = checked("cosine", 1, lengths | final)
    assert (len(tab.select(".ask.right")), len(tab.select(".ask.wrong"))) == (2, 1)
    assert not tab.select(".diagnosis")


def test_a_near_miss_gets_no_slip_as_well():
    tab = checked("user_based", 1, {"Prediction for U1 on M1": "3"})  # the plain average too
    assert "rounded too far" in tab.select(".ask.wrong")[0].text
    assert not tab.select(".diagnosis")


def test_the_calculator_gives_one_verdict():
    (said,) = Tab("user-based", own_answer="4").select("details [aria-live]")
    assert said.text == "Close, but rounded too far. Give two decimals or more."
