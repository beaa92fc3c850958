import socket
from types import SimpleNamespace

import psutil
import pytest

from recsys_lab import launcher, network
from tests.lab.browsing import Tab


def test_a_busy_port_gets_a_message_or_the_next_port(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(SystemExit, match=f"Port {port} is busy"):
            launcher.choose_port("127.0.0.1", port)
        monkeypatch.setattr(launcher, "FIRST_PORT", port)
        assert launcher.choose_port("127.0.0.1", None) > port


def test_the_classroom_address_comes_from_the_machines_own_interfaces(monkeypatch, capsys):
    interfaces = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.9",
        "wlan0": "192.168.1.20",
    }
    addresses = {
        n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in interfaces.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "eth0") for n in interfaces}
    )
    monkeypatch.setattr("os.environ", {})
    launcher.announce_classroom(8501)
    assert "Students join at http://192.168.1.20:8501" in capsys.readouterr().out
    assert Tab("").select(".welcome .qr")
    shared = Tab("similarity", pair_measure="jaccard").do("show_panel", "share")
    assert shared.text("#share-link").startswith("http://192.168.1.20:8501/similarity?s=1.")


def test_a_link_too_long_for_a_qr_code_has_none():
    assert network.qr_code("x" * 4000) is None
