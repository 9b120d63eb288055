"""Where the server listens, and the address at which phones find it."""

import re
import socket

import ifaddr
from django.conf import settings
from django.core.management import CommandError

EVERY_INTERFACE = "0.0.0.0"
# Adapters of virtual machines, containers and VPNs, as Windows, macOS and Linux name them.
VIRTUAL = re.compile(
    r"virtualbox|vmware|hyper-v|vethernet|vpn|wireguard|tailscale|zerotier|"
    r"^(vboxnet|vmnet|virbr|docker|br-|bridge|veth|lx[cd]br|u?tun|tap|wg|zt)",
    re.IGNORECASE,
)


def interface(lan: bool) -> str:
    """As a number, since Granian takes no name."""
    if lan:
        return EVERY_INTERFACE
    try:
        found = socket.getaddrinfo(settings.BIND.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        advice = "SENESCHAL_BIND must be an address of this machine, such as 127.0.0.1."
        raise CommandError(advice) from None
    # `localhost` is often ::1 as well, and the address that is printed is the IPv4 one.
    return min((str(entry[4][0]) for entry in found), key=lambda address: ":" in address)


def check_port(port: int, lan: bool) -> None:
    """Granian would share the port with another Seneschal, and each would get half the phones."""
    address = interface(lan)
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        socket.create_server((address, port), family=family).close()
    except (OSError, OverflowError) as error:
        advice = "Stop any other server there, or choose another with --port."
        raise CommandError(f"Port {port} cannot be used ({error}). {advice}") from error


def lan_addresses() -> list[str]:
    """The likeliest to be the venue's network comes first."""
    doubts = {}
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            address = entry.ip
            if not isinstance(address, str) or address.startswith(("127.", "169.254.")):
                continue
            is_virtual = any(VIRTUAL.search(x) for x in (adapter.nice_name, entry.nice_name))
            is_gateway = address.endswith(".1")  # of a network that this machine made for itself
            doubts[address] = (is_virtual, is_gateway, not address.startswith("192.168."))
    return sorted(doubts, key=lambda address: doubts[address])
