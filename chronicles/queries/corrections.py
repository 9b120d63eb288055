"""How a chronicle has corrected the figures of an entry that Seneschal ships."""

from collections.abc import Iterable
from hashlib import blake2s

from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from chronicles.models.chronicle import NOT_FIGURES
from rulebook.rulesets.catalogue import Listing
from rulebook.rulesets.rules import load

# What a storyteller calls each part of an entry, and the fields that it is stored in.
PARTS = (
    (_("its name"), "name"),
    (_("its summary"), "own_summary"),
    (_("its notes"), "notes page"),
    (_("whether it can be taken"), "availability retired"),
    (_("what it does"), "modifiers outcomes marks natures words figures"),
    (_("its cost"), "action rouse_checks optional_rouse_checks stains vitae willpower remark"),
    (_("its challenge"), "traits against attack difficulty harder_by challenge_remark attribute"),
    (_("its challenge"), "skill pool_disciplines pool_takes opposition opposed_attribute"),
    (_("its duration"), "duration"),
    (_("its prerequisites"), "amalgam prerequisite_dots prerequisite_powers"),
    (_("its prerequisites"), "prerequisites excludes needs_teacher resonance"),
    (_("its price"), "xp price"),
    (_("its Disciplines"), "discipline disciplines"),
    (_("its level"), "level dots"),
    (_("what it comes with"), "grants humanity max_potency favoured"),
    (_("its bane"), "bane"),
    (_("its compulsion"), "compulsion"),
)
PART_NAMES = {field: name for name, fields in PARTS for field in fields.split()}


def in_words(fields: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(str(PART_NAMES.get(x, _("its details"))) for x in fields))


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
        lines.append(f"{in_words([name])[0]} ({digest})")
    return lines
