"""Starting the app, or a plain Streamlit page, on loopback. The browser tests use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PLAIN_PAGES = {
    "plain Streamlit, default": ["plain_page.py"],
    "plain Streamlit, tuned": [
        "tuned_page.py",
        "--runner.postScriptGC=false",
        "--runner.magicEnabled=false",
        "--server.fileWatcherType=none",
    ],
}


class Server(NamedTuple):
    url: str
    port: int
    pid: int


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, folder=ROOT, env=None):
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | (env or {}), stdout=subprocess.DEVNULL
    )
    try:
        for _ in range(600):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
                break
            if process.poll() is not None:
                raise RuntimeError(f"{command[0]} ended with status {process.returncode}")
            time.sleep(0.05)
        yield Server(f"http://127.0.0.1:{port}", port, process.pid)
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


def lab(port=None, env=None):
    port = port or free_port()
    return serving(
        [sys.executable, "-m", "recsys_lab", "--no-browser", f"--port={port}"], port, env=env
    )


@contextmanager
def plain_page(kind):
    """One of `PLAIN_PAGES`, from a folder that has no settings of its own."""
    port, (script, *tuning) = free_port(), PLAIN_PAGES[kind]
    flags = [
        "--server.address=127.0.0.1",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
        *tuning,
    ]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "streamlit", "run", ROOT / "benchmarks" / script, *flags]
        with serving([*command, f"--server.port={port}"], port, folder) as server:
            yield server


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def settle(page):
    """Wait until the page has had its last reply, and has drawn the plots that are in view."""
    page.wait_for_function(
        """() => document.querySelector(".lab") && !("busy" in document.documentElement.dataset) &&
        [...document.querySelectorAll(".plot")].every((plot) => {
          const box = plot.getBoundingClientRect();
          return plot.data || box.top > innerHeight || box.bottom < 0 || !box.width;
        })""",
        timeout=90_000,
    )
