import socket
from types import SimpleNamespace

import psutil
import pytest

from recsys_lab.hosting import launcher, network
from tests.lab.browsing import Tab

WIFI, CABLE = "http://192.168.1.20:8501", "http://10.0.0.9:8501"


def test_a_busy_port_gets_a_message_or_the_next_port(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(SystemExit, match=f"Port {port} is busy"):
            launcher.choose_port("127.0.0.1", port)
        monkeypatch.setattr(launcher, "FIRST_PORT", port)
        assert launcher.choose_port("127.0.0.1", None) > port


@pytest.fixture
def classroom(monkeypatch, capsys):
    """Announces a classroom on a machine with made-up adapters, and gives what was printed."""

    def announce(adapters, down=(), **variables):
        addresses = {
            name: [SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in {"lo": "127.0.0.1", **adapters}.items()
        }
        states = {name: SimpleNamespace(isup=name not in down) for name in addresses}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
        monkeypatch.setattr("os.environ", variables)
        launcher.announce_classroom(8501)
        return capsys.readouterr().out

    return announce


def shared_link(tab):
    return tab.go("similarity").shared_link()


@pytest.mark.parametrize("room", ["Wi-Fi", "WLAN", "wlp3s0", "en0", "Ethernet", "enp0s31f6"])
@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("VMware Network Adapter VMnet1", "192.168.17.1"),
        ("Ethernet 2", "192.168.56.1"),
        ("bridge100", "192.168.64.1"),
        ("vEthernet (WSL)", "172.20.16.1"),
        ("Local Area Connection* 2", "192.168.137.1"),
        ("docker0", "172.17.0.1"),
        ("OpenVPN Wintun", "10.8.0.6"),
        ("Wi-Fi 2", "169.254.3.4"),
    ],
)
def test_the_rooms_network_beats_a_virtual_adapter(classroom, room, name, address):
    for own in ("192.168.70.20", "198.18.0.20", "100.64.0.20"):
        assert f"Students join at http://{own}:8501" in classroom({name: address, room: own})


def test_wifi_beats_a_cable_and_an_adapter_that_is_down_is_not_offered(classroom):
    classroom({"eth0": "10.0.0.9", "eth1": "10.0.1.9", "wlan0": "192.168.1.20"}, down=["eth1"])
    assert network.join_addresses() == [WIFI, CABLE]
    assert Tab("").select(".welcome .qr")
    shared = Tab("similarity", pair_measure="jaccard")
    assert shared.shared_link().startswith(f"{WIFI}/similarity?s=")


def test_a_visitor_chooses_among_the_addresses_for_themselves_alone(classroom):
    classroom({"eth0": "10.0.0.9", "wlan0": "192.168.1.20"})
    tab = Tab("")
    best, other = tab.select(".welcome option")
    assert (best.text, other.text) == (WIFI, CABLE)
    tab.do("choose_join", value=other["value"])
    assert tab.text(".join b") == CABLE
    assert network.qr_code(CABLE) in tab.html
    assert shared_link(tab).startswith(f"{CABLE}/")
    assert shared_link(Tab("")).startswith(f"{WIFI}/")
    stray = Tab("").do("choose_join", value='"http://elsewhere.test"')
    assert shared_link(stray).startswith(f"{WIFI}/")


def test_a_student_hands_on_the_address_that_they_joined_by(classroom):
    classroom({"eth0": "10.0.0.9", "wlan0": "192.168.1.20"})
    assert network.join_address("", f"{CABLE}/quiz") == CABLE
    assert network.join_address("", "http://localhost:8501/quiz") == WIFI


def test_a_named_address_is_the_only_one_and_no_network_is_none(classroom):
    classroom({"wlan0": "192.168.1.20"}, RECSYS_LAB_JOIN="http://class.test/")
    assert Tab("").text(".join b") == "http://class.test/"
    assert not Tab("").select(".welcome select")
    assert "on no network" in classroom({})
    assert not Tab("").select(".join")


def test_a_link_too_long_for_a_qr_code_has_none():
    assert network.qr_code("x" * 4000) is None
