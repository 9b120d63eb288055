"""How a chronicle has corrected the figures of an entry that Seneschal ships."""

from hashlib import blake2s

from chronicles.models import Member
from chronicles.models.chronicle import NOT_FIGURES
from rulebook.rulesets.catalogue import Listing
from rulebook.rulesets.rules import load


def as_shipped(member: Member, kind: str, key: str) -> Listing | None:
    shipped: Listing | None = getattr(load(member.chronicle.ruleset), kind).get(key)
    return shipped


def corrected_figures(listing: Listing, shipped: Listing | None) -> list[str]:
    """The fields that differ."""
    if not shipped:
        return []
    return [name for name, x in listing if name not in NOT_FIGURES and x != getattr(shipped, name)]


def figure_lines(listing: Listing, shipped: Listing | None) -> list[str]:
    """What putting them back would undo: see `chronicles.core.shown`."""
    lines = []
    for name in corrected_figures(listing, shipped):
        digest = blake2s(repr(getattr(listing, name)).encode(), digest_size=2).hexdigest()
        lines.append(f"{name.replace('_', ' ')} (version {digest})")
    return lines
