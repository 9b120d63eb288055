"""What a volunteer's laptop may differ in."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor

import ifaddr
import pytest
from django.core.management import CommandError

from hosting import network
from larp.home_folder import secret_key
from tests.installations import migrated
from tests.larp.processes import Server, running


def having(monkeypatch, **addresses):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in addresses.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.parametrize(
    "other",
    [
        {"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1"},
        {"Ethernet 2": "192.168.56.1"},
        {"utun3": "192.168.200.14"},
        {"docker0": "172.17.0.1", "lo": "127.0.0.1", "en5": "169.254.3.3"},
    ],
)
def test_a_phones_hotspot_beats_a_virtual_network(monkeypatch, other):
    having(monkeypatch, **other, en0="172.20.10.2")
    assert network.lan_addresses()[0] == "172.20.10.2"


def test_a_laptop_that_is_the_hotspot_still_has_an_address(monkeypatch):
    having(monkeypatch, vboxnet0="192.168.56.1", wlan0="10.42.0.1")
    assert network.lan_addresses() == ["10.42.0.1", "192.168.56.1"]


def test_an_interface_that_is_no_address_is_named(settings):
    settings.BIND = "no..where"
    with pytest.raises(CommandError, match="SENESCHAL_BIND"):
        network.interface(lan=False)


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_it_listens_on_localhost_by_name(tmp_path):
    with running(Server(tmp_path, migrated(tmp_path), SENESCHAL_BIND="localhost")) as up:
        assert f"Seneschal is at {up[0].url}/" in up[0].output.read_text()


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_the_qr_code_goes_through_a_pipe_with_a_code_page(tmp_path):
    site = Server(tmp_path, f"sqlite:///{tmp_path}/site", PYTHONIOENCODING="cp1252")
    code = (
        "from hosting import network; from larp import server\n"
        "network.lan_addresses = lambda: ['172.20.10.2']\n"
        "server.announce(8000, lan=True)"
    )
    printed = site.run("shell", "-v0", "-c", code)
    assert "http://172.20.10.2:8000/" in printed
    assert "█" in printed


def test_commands_agree_on_one_key_where_files_cannot_be_linked(tmp_path, monkeypatch):
    def as_on_a_fat_stick(*args, **options):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", as_on_a_fat_stick)
    with ThreadPoolExecutor(8) as together:
        (key,) = set(together.map(secret_key, [tmp_path] * 8))
    assert len(key) > 50
    assert (tmp_path / "secret-key").stat().st_mode & 0o077 == 0
