"""One projector and three phones, with the server killed in the middle of a question."""

import psutil
from playwright.sync_api import expect

from benchmarks import servers
from tests.browser.steps import PHONE, press
from tests.browser.test_hall import STICKING_OUT, serious_faults


def send(phone, typed):
    phone.get_by_label("Your answer").fill(typed)
    phone.get_by_role("button", name="Send").dblclick()


def test_ask_reveal_and_rate_through_a_killed_server(visit):
    with servers.lab() as first:
        hall = visit("user-based", on=first.url, projector=True)
        press(hall, "Class")
        code = hall.locator(".code").text_content()
        assert serious_faults(hall) == []
        ana, bo, cy = phones = [visit("class", on=first.url, window=PHONE) for _ in range(3)]
        heard = []
        ana.on("response", lambda r: r.url.endswith("lab/class") and heard.append(r))
        ana.get_by_label("The code on the projector").fill(code.lower())
        ana.keyboard.press("Enter")
        for phone in (bo, cy):  # as the QR code does
            phone.goto(f"{first.url}/class?code={code.replace('-', '')}")
        expect(hall.locator(".joined")).to_have_text("3 joined")
        press(hall, "Close")
        press(hall, "Ask the class")
        send(ana, "3")
        send(bo, "2.908")
        expect(hall.locator(".answered")).to_have_text("2 of 3 answered")
        assert ana.evaluate(STICKING_OUT) == serious_faults(ana) == []

        # A student's browser has the lesson's link, and can send the instructor's words.
        ana.evaluate(
            """async () => {
              const member = JSON.parse(localStorage["recsys-lab/class/1/member"]);
              for (const action of ["reveal_answers", "end_room"]) {
                const body = JSON.stringify({ ...member, do: action });
                await fetch("lab/class", { method: "POST", body });
              }
            }"""
        )
        assert heard
        assert not any("4.26" in one.text() for one in heard if one.status == 200)
        copycat = ana.context.new_page()
        copycat.goto(hall.url)
        expect(copycat.locator(".answer")).to_be_visible()
        expect(copycat.get_by_role("button", name="Show answers")).to_have_count(0)
        copycat.close()

        psutil.Process(first.pid).kill()
        cy.get_by_label("Your answer").wait_for()
        cy.evaluate("document.forms[0].typed.value = '4.26'; document.forms[0].requestSubmit()")
    with servers.lab(first.port):
        expect(hall.locator(".answered")).to_have_text("3 of 3 answered", timeout=60_000)
        ana.reload()
        expect(ana.get_by_role("status").last).to_contain_text("Sent: 3.")
        press(hall, "Show answers")
        expect(hall.locator(".tally li", has_text="count of neighbours")).to_contain_text("33%")
        expect(hall.locator("[data-figure=guesses]")).to_contain_text("4.26")
        assert serious_faults(hall) == []
        expect(cy.locator(".note")).to_contain_text("which is right")
        expect(bo.locator(".note")).to_contain_text("count of neighbours")

        press(hall, "Close")
        press(hall, "The class")
        press(hall, "Rate films")
        for phone, stars in zip(phones, ("541", "5423", "1254"), strict=True):
            phone.get_by_role("dialog").wait_for(state="hidden", timeout=60_000)
            for film, given in enumerate(stars):
                phone.locator(".stars").nth(film).get_by_label(f"{given} of 5").tap()
            expect(phone.locator(".stars [aria-pressed=true]")).to_have_count(len(stars))
        press(hall, "Use this class as the data")
        expect(hall.locator(".notices")).to_contain_text("11 ratings by 3 users of 4 items")
        ana.get_by_role("button", name="Who here has my taste?").tap()
        nickname = bo.locator(".phone b").first.text_content().removeprefix("You are ")
        expect(ana.locator(".answer").first).to_contain_text(nickname)
        assert ana.evaluate(STICKING_OUT) == []


def test_two_replicas_share_a_room(visit, server):
    hall = visit("quiz", projector=True, tab="concepts")
    press(hall, "Class")
    with servers.lab() as second:
        phone = visit("class", on=second.url, window=PHONE)
        phone.goto(f"{second.url}/class?code={hall.locator('.code').text_content()}")
        press(hall, "Close")
        press(hall, "Ask the class")
        phone.get_by_role("button", name="Pearson").tap()
        expect(hall.locator(".answered")).to_have_text("1 of 1 answered")
