import uuid
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from chronicles.core.services import log, parse, service
from chronicles.models import CatalogueEntry, Member, Role
from chronicles.models.chronicle import LISTINGS
from chronicles.queries.settings import listing_or_404, listings
from rulebook.character.grants import read_grant
from rulebook.rulesets.catalogue import Listing, Trait

MAX_ENTRIES = 2000


@service(Role.STORYTELLER)
def add_listing(member: Member, kind: str, facts: dict[str, Any]) -> Listing:
    slug = facts.get("slug") or slugify(facts["name"])[:80]
    if (f"{facts.get('kind')}:{slug}" if kind == "traits" else slug) in listings(member, kind):
        field = "slug" if facts.get("slug") else "name"
        raise ValidationError({field: _("The catalogue has this already. Correct that entry.")})
    if not facts.get("slug"):
        _check_name_free(member, kind, facts)
    if not slug:
        raise ValidationError({"name": _("Put a Latin letter or a digit in the name.")})
    if member.chronicle.catalogue.count() >= MAX_ENTRIES:
        raise ValidationError(_("A chronicle may add %(most)d entries.") % {"most": MAX_ENTRIES})
    listing = _store(member, kind, {**facts, "slug": slug})
    log(member, _("added %(name)s to the catalogue"), name=listing.name)
    return listing


@service(Role.STORYTELLER)
def correct_listing(member: Member, kind: str, slug: str, facts: dict[str, Any]) -> Listing:
    """Nothing is ever deleted: `retired` takes an entry out of play and breaks no sheet."""
    old = listing_or_404(member, kind, slug)
    facts = {**old.model_dump(), **facts, "slug": old.slug}
    if _plain(facts["name"]) != _plain(old.name):
        _check_name_free(member, kind, facts)
    listing = _store(member, kind, facts)
    if changed := [name.replace("_", " ") for name, new in listing if new != getattr(old, name)]:
        log(member, _("corrected %(name)s: %(what)s"), name=listing.name, what=", ".join(changed))
    return listing


def _plain(name: str) -> str:
    return slugify(name, allow_unicode=True)


def _check_name_free(member: Member, kind: str, facts: dict[str, Any]) -> None:
    """Prerequisites, files and people all tell entries apart by name."""
    for other in listings(member, kind).values():
        same_list = not isinstance(other, Trait) or other.kind == facts.get("kind")
        if same_list and _plain(other.name) == _plain(facts["name"]):
            raise ValidationError({"name": _("Another entry has this name. Choose another.")})


def _store(member: Member, kind: str, facts: dict[str, Any]) -> Listing:
    chronicle = member.chronicle
    listing = parse(LISTINGS[kind], facts)
    if faults := dict(chronicle.rules.faults(listing)):
        raise ValidationError(faults)
    for line in listing.grants if isinstance(listing, Trait) else ():
        if not ((grant := read_grant(chronicle.rules, line)).options and 0 < grant.dots <= 10):
            message = _("“%(line)s” must name a trait of this chronicle, and 1 to 10 dots.")
            raise ValidationError({"grants": message % {"line": line}})
    CatalogueEntry.objects.update_or_create(
        chronicle=chronicle,
        kind=kind,
        slug=listing.key,
        defaults={"facts": listing.model_dump(mode="json")},
    )
    chronicle.catalogue_stamp = uuid.uuid4()
    chronicle.save(update_fields=["catalogue_stamp"])
    del chronicle.rules
    return listing
