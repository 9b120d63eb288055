import uuid
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.services import log, parse, service
from chronicles.core.shown import check_shown
from chronicles.models import CatalogueEntry, Member, Role
from chronicles.models.chronicle import LISTINGS
from chronicles.queries.corrections import as_shipped, corrected_figures, figure_lines, in_words
from chronicles.queries.settings import listing_or_404, listings
from rulebook.character.grants import read_grant
from rulebook.rulesets import idle
from rulebook.rulesets.catalogue import Listing, Trait
from rulebook.rulesets.modifiers import MAX_EACH, Modifier, Outcome

MAX_ENTRIES = 2000
CLAUSES = ("modifiers", "outcomes")
CHALLENGE = ("traits", "against", "attack", "difficulty", "harder_by", "challenge_remark")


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
    if changed := [name for name, new in listing if new != getattr(old, name)]:
        what = ", ".join(in_words(changed))
        log(member, _("corrected %(name)s: %(what)s"), name=listing.name, what=what)
    return listing


@service(Role.STORYTELLER)
def replace_clause(
    member: Member,
    kind: str,
    slug: str,
    part: str,
    old: Modifier | Outcome | None,
    new: Modifier | Outcome | None,
) -> Listing:
    """Adds, changes or removes one of an entry's `modifiers` or `outcomes`, and keeps the rest."""
    clauses = list(getattr(listing_or_404(member, kind, slug), part))
    if old and old not in clauses:
        raise Conflict(_("Somebody has changed or removed that line since."))
    if new and new != old and new in clauses:
        raise ValidationError(_("It has this line already."))
    place = clauses.index(old) if old else len(clauses)
    clauses[place : place + 1] = [new] if new else []
    if len(clauses) > MAX_EACH:
        raise ValidationError(_("An entry may have %d of these at most.") % MAX_EACH)
    return correct_listing(member, kind, slug, {part: clauses})


@service(Role.STORYTELLER)
def restore_figures(member: Member, kind: str, slug: str, shown: str | None = None) -> Listing:
    """Back to the figures that Seneschal ships. The club's name, notes and restrictions stay."""
    listing = listing_or_404(member, kind, slug)
    if not (shipped := as_shipped(member, kind, slug)):
        raise Conflict(_("This entry is the chronicle’s own, so there is nothing to go back to."))
    check_shown(shown, figure_lines(listing, shipped))
    ours = {name: getattr(shipped, name) for name in corrected_figures(listing, shipped)}
    return correct_listing(member, kind, slug, ours)


def _plain(name: str) -> str:
    return slugify(name, allow_unicode=True)


def _check_name_free(member: Member, kind: str, facts: dict[str, Any]) -> None:
    """Prerequisites, files and people all tell entries apart by name."""
    for other in listings(member, kind).values():
        same_list = not isinstance(other, Trait) or other.kind == facts.get("kind")
        if same_list and _plain(other.name) == _plain(facts["name"]):
            raise ValidationError({"name": _("Another entry has this name. Choose another.")})


def _check_clauses(member: Member, kind: str, listing: Listing) -> None:
    """Only new ones, so that an old one never stands in the way of another correction."""
    before = [listings(member, kind).get(listing.key), as_shipped(member, kind, listing.key)]
    for part in CLAUSES:
        known = [clause for entry in before if entry for clause in getattr(entry, part)]
        for clause in (x for x in getattr(listing, part) if x not in known):
            if reasons := list(idle.reasons(member.rules, listing, clause)):
                raise ValidationError({part: reasons})


def _stored_facts(listing: Listing, shipped: Listing | None) -> dict[str, Any]:
    """What it does in play is left out unless it is corrected, so that ours can still improve."""
    corrected = corrected_figures(listing, shipped)
    if shipped and not corrected:
        return {name: x for name, x in listing if x != getattr(shipped, name)}
    groups = [*((part,) for part in CLAUSES), CHALLENGE] if shipped else []
    untouched = {name for group in groups if {*group}.isdisjoint(corrected) for name in group}
    return listing.model_dump(mode="json", exclude={*untouched, "shipped_summary"})


def _store(member: Member, kind: str, facts: dict[str, Any]) -> Listing:
    chronicle = member.chronicle
    listing = parse(LISTINGS[kind], facts)
    if faults := dict(chronicle.rules.faults(listing)):
        raise ValidationError(faults)
    for line in listing.grants if isinstance(listing, Trait) else ():
        if not ((grant := read_grant(chronicle.rules, line)).options and 0 < grant.dots <= 10):
            message = _("“%(line)s” must name a trait of this chronicle, and 1 to 10 dots.")
            raise ValidationError({"grants": message % {"line": line}})
    _check_clauses(member, kind, listing)
    CatalogueEntry.objects.update_or_create(
        chronicle=chronicle,
        kind=kind,
        slug=listing.key,
        defaults={"facts": _stored_facts(listing, as_shipped(member, kind, listing.key))},
    )
    chronicle.catalogue_stamp = uuid.uuid4()
    chronicle.save(update_fields=["catalogue_stamp"])
    del chronicle.rules
    return listing
