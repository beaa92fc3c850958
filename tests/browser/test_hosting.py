import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks import servers
from tests.browser.nginx import find_nginx, nginx, recipe
from tests.browser.steps import drawn, follow, press, type_in


def test_the_installed_app_starts_cold_on_a_lesson(visit, tmp_path):
    site, port = tmp_path / "site-packages", servers.free_port()
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target=wheel",
        f"--directory={tmp_path}",
    ]
    subprocess.run(build, cwd=servers.ROOT, check=True)
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        f"--target={site}",
    ]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)
    assert {path.name for path in site.iterdir() if "dist-info" not in path.name} == {
        "bin",
        "recsys_core",
        "recsys_lab",
    }

    command = [shutil.which("recsys-lab", path=site / "bin"), "--no-browser", f"--port={port}"]
    with servers.serving(command, port, tmp_path, {"PYTHONPATH": str(site)}) as installed:
        page = visit("user-based", on=installed.url)
        expect(page.locator(".answer")).to_contain_text("4.26")
        before = drawn(page, "pull")
        type_in(page, "U2, M3", "1")
        expect(page.locator(".answer")).to_contain_text("2.38")
        expect(page.locator(".step", has_text="Weighted sum")).to_contain_text("×1+")
        expect(page.locator("[data-figure=pull]")).to_contain_text("2.38")
        assert drawn(page, "pull") != before
        page.locator("[data-figure=k]").scroll_into_view_if_needed()
        expect(page.locator("[data-figure=k] .point").first).to_be_visible()
        follow(page, "Long tail")
        expect(page.locator(".step").last).to_contain_text("45343+54661")  # 100,004 in all
        area = page.locator("[data-figure=demand] .nsewdrag").bounding_box()
        page.mouse.move(area["x"] + area["width"] / 2, area["y"] + area["height"] - 4, steps=3)
        expect(page.locator("[data-figure=demand] .hoverlayer")).to_contain_text(
            re.compile(r"\(\d{4}\)")
        )
        sockets = psutil.Process(installed.pid).net_connections()
        assert {end.ip for one in sockets for end in (one.laddr, one.raddr) if end} == {"127.0.0.1"}


def test_streamlit_run_works_in_a_checkout(visit):
    port = servers.free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}"]
    with servers.serving(command, port) as checkout:
        expect(visit("similarity", on=checkout.url).locator(".answer")).to_contain_text("0.9215")


def test_a_link_and_an_open_tab_outlive_their_server(visit):
    with servers.lab() as first:
        page = visit("user-based", on=first.url)
        type_in(page, "U2, M3", "1")
        press(page, "Share")
        link = page.locator("#share-link").input_value()
        expect(page.locator(".qr")).to_be_visible()
    with servers.lab(first.port):
        other = visit(on=first.url)
        other.goto(link)
        expect(other.locator(".answer")).to_contain_text("2.38")
        page.get_by_role("dialog").wait_for(state="hidden")
        type_in(page, "U3, M3", "1")
        expect(page.locator(".answer")).to_contain_text("1.97")  # (0.965 + 0.423 + 0.658×4) / 2.046


def test_a_foreign_page_is_refused(server):
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin="http://localhost:1", proxy=None)


def test_two_replicas_behind_nginx(visit, needs, tmp_path):
    program, front = needs(find_nginx(), "nginx"), servers.free_port()
    with ExitStack() as running:
        replicas = [running.enter_context(servers.lab()) for _ in range(2)]
        ours = {"80": f"127.0.0.1:{front}", "8501": replicas[0].port, "8502": replicas[1].port}
        site = recipe("Two replicas behind nginx", "nginx", ours)
        proxy = running.enter_context(nginx(program, site, front, tmp_path))

        def visitors(replica):
            return sum(
                c.status == "ESTABLISHED" for c in psutil.Process(replica.pid).net_connections()
            )

        pages = []
        while not all(map(visitors, replicas)):
            assert len(pages) < 20
            pages.append(visit("user-based", on=proxy.url))
        for page in (pages[0], pages[-1]):
            type_in(page, "U2, M3", "1")
            page.locator("[data-role=choose-data]").click()
            file = {
                "name": "r.csv",
                "mimeType": "text/csv",
                "buffer": b"user,item,rating\na,x,4\nb,y,2\n",
            }
            page.locator("input[type=file]").first.set_input_files(file)
            expect(page.get_by_text("2 ratings by 2 users")).to_be_visible()
        psutil.Process(replicas[0].pid).terminate()
        for page in (pages[0], pages[-1]):
            page.go_back()
            page.reload()
            expect(page.locator(".answer")).to_contain_text("2.38")
