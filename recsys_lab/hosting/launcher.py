"""The `recsys-lab` command."""

import argparse
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress

import segno

from ..paths import SITE
from .network import JOIN_VARIABLE, join_address, local_addresses

FIRST_PORT = 8501


def is_free(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port)).close()
    except OSError:
        return False
    return True


def choose_port(host: str, wanted: int | None) -> int:
    if wanted is not None:
        if not 0 < wanted < 65536:
            sys.exit(f"A port is a number from 1 to 65535, not {wanted}.")
        if not is_free(host, wanted):
            sys.exit(f"Port {wanted} is busy: already in use, or not allowed. Try another --port.")
        return wanted
    for port in range(FIRST_PORT, FIRST_PORT + 100):
        if is_free(host, port):
            return port
        print(f"Port {port} is busy; trying the next.")
    sys.exit("No free port was found. Name one with --port.")


def url(host: str, port: int) -> str:
    prefix = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
    return f"http://{host}:{port}/{prefix}".rstrip("/")


def announce_classroom(port: int) -> None:
    addresses = [url(address, port) for address in local_addresses()]
    os.environ.setdefault(JOIN_VARIABLE, " ".join(addresses))
    if not (join := join_address()):
        print("This machine is on no network, so nobody else can join yet. Connect, then restart.")
        return
    print(f"Students join at {join}")
    with suppress(UnicodeEncodeError):  # the start page shows the code too
        segno.make_qr(join).terminal(compact=True)
    if others := [address for address in addresses if address != join]:
        print(f"Other addresses of this machine: {', '.join(others)}")


def open_when_ready(port: int) -> None:
    for _ in range(300):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            webbrowser.open(url("localhost", port))
            return
        time.sleep(0.1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="recsys-lab", description="Start RecSys Lab.")
    parser.add_argument("--port", type=int, help=f"default: {FIRST_PORT}, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="don't open a browser")
    parser.add_argument("--classroom", action="store_true", help="serve the local network too")
    options = parser.parse_args()

    host = "0.0.0.0" if options.classroom else "127.0.0.1"
    port = choose_port(host, options.port)
    if options.classroom:
        announce_classroom(port)
    print(f"RecSys Lab is at {url('localhost', port)}  (Ctrl+C stops it)", flush=True)
    if not options.no_browser:
        threading.Thread(target=open_when_ready, args=(port,), daemon=True).start()

    # The arrays here are small, and spare BLAS threads only spin against other visitors.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # An orderly exit lets the worker process tidy up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    from streamlit.web import cli

    # Streamlit's welcome would look up the machine's public address.
    flags = [
        f"--server.address={host}",
        f"--server.port={port}",
        "--logger.hideWelcomeMessage=true",
    ]
    cli.main(["run", str(SITE / "app.py"), *flags], prog_name="streamlit")
