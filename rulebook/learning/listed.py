"""Whether a sheet may hold a listed trait, and what an approver should be told of it."""

from collections.abc import Iterator
from itertools import count

from rulebook.character import needs
from rulebook.character.sheet import Sheet, kind_of, skill_of, slug_of, trait_name
from rulebook.core.refusals import Flag, Refusal, flag, refuse
from rulebook.core.words import _, title
from rulebook.rulesets.catalogue import Listing, Trait
from rulebook.rulesets.lists import LIST_OF
from rulebook.rulesets.rules import Rules

Refusals = Iterator[Refusal]
PHENOM = "merit:phenom"  # each copy doubles one Skill's specialties


def check_offered(listing: Listing) -> Refusals:
    if listing.retired:
        message = _("%(name)s is retired from this chronicle. Choose something else.")
        yield refuse("retired", message, name=listing.name)
    if listing.availability == "banned":
        message = _("%(name)s is banned in this chronicle. Choose something else.")
        yield refuse("banned", message, name=listing.name)


def listings_of(rules: Rules, trait: str) -> list[Listing]:
    """What the chronicle may have restricted or banned: the entry, its sphere, its Discipline."""
    kind = kind_of(trait)
    slug = slug_of(trait)
    found: list[Listing | None] = []
    if kind == "power":
        found = [power := rules.powers[slug], rules.disciplines.get(power.discipline or "")]
    elif kind in ("clan", "discipline"):
        found = [(rules.clans if kind == "clan" else rules.disciplines).get(slug)]
    elif match := rules.traits.match(trait):
        found = [
            match.entry,
            rules.traits.sphere(match.label) if match.entry.needs_sphere else None,
        ]
    return [listing for listing in found if listing]


def as_held(rules: Rules, sheet: Sheet, trait: str) -> str:
    """The sheet's own spelling of a trait, so that a dot goes to the one that it has already."""
    if trait in sheet.traits or not (wanted := rules.traits.match(trait)):
        return trait
    for held in sorted(x for x in sheet.traits if kind_of(x) in rules.ruleset.named_kinds):
        found = rules.traits.match(held)
        only_one = not (wanted.label or wanted.entry.repeatable)
        if found and found.entry is wanted.entry and (only_one or found.label == wanted.label):
            return held
    return trait


def next_copy(rules: Rules, sheet: Sheet, trait: str) -> str:
    """The trait for one more of an entry, numbered if need be until it is given a label."""
    if not rules.traits.match(f"{trait}-2"):
        return trait
    copies = (f"{trait}-{n}" if n > 1 else trait for n in count(1))
    held = {rules.traits.match(x) for x in sheet.traits}
    return next(x for x in copies if rules.traits.match(x) not in held)


def needs_of(entry: Trait, dots: int, at_creation: bool) -> list[needs.Need]:
    found = map(needs.read, entry.prerequisites)
    return [x for x in found if x.from_dots <= dots and not (at_creation and x.after_creation)]


def _verdicts(
    rules: Rules, sheet: Sheet, trait: str, at_creation: bool
) -> Iterator[tuple[str, bool | None]]:
    entry = rules.traits.entry(trait)
    for need in needs_of(entry, sheet.rating(trait), at_creation) if entry else ():
        only_new = need.text.lower() == needs.CREATION_ONLY
        yield need.text, at_creation if only_new else needs.is_met(rules, sheet, need)


def unmet_needs(rules: Rules, sheet: Sheet, trait: str, at_creation: bool) -> list[str]:
    return [need for need, met in _verdicts(rules, sheet, trait, at_creation) if met is False]


def check_prerequisites(rules: Rules, sheet: Sheet, trait: str, at_creation: bool) -> Refusals:
    """`sheet` holds the trait already, here and in the checks below."""
    if unmet := unmet_needs(rules, sheet, trait, at_creation):
        message = _("%(name)s has a prerequisite that is not met: %(what)s.")
        facts = {"name": trait_name(rules, trait), "what": "; ".join(unmet)}
        yield refuse("prerequisite-unmet", message, **facts)


def _named_by(rules: Rules, sheet: Sheet, entry: Trait) -> set[str]:
    terms = (term for line in entry.excludes for term in needs.read(line).terms)
    return {trait for term in terms for trait in needs.bearing(rules, sheet, term)}


def _bars(rules: Rules, entry: Trait, held_dots: int, trait: str, dots: int) -> bool:
    """Whether a listed trait rules out another, or sets it a limit that it is over."""
    if not (entry.prerequisites or entry.excludes):
        return False
    alone = Sheet(traits={trait: dots})
    limits = [
        term
        for need in needs_of(entry, held_dots, at_creation=True)
        for term in need.terms
        if len(need.terms) == 1 and term.most is not None and dots > term.most
    ]
    over = rules.traits.entry(trait) and any(any(needs.bearing(rules, alone, x)) for x in limits)
    return bool(over or _named_by(rules, alone, entry))


def check_company(rules: Rules, sheet: Sheet, trait: str) -> Refusals:
    """Against the rest of the sheet: exclusions either way, a second copy, a second loresheet."""
    entry = rules.traits.entry(trait)
    name = trait_name(rules, trait)
    rivals = _named_by(rules, sheet, entry) - {trait} if entry else set()
    others = {  # one of each entry and rating, however many copies there are
        (other.key, dots): (held, other)
        for held, dots in sheet.traits.items()
        if held != trait and (other := rules.traits.entry(held))
    }
    for held, other in others.values():
        if kind_of(held) not in rules.ruleset.named_kinds:
            continue
        if other is entry and not other.repeatable:
            message = _("%(name)s can be held only once. Raise the one that is there.")
            yield refuse("max-dots", message, name=other.name)
        elif entry and entry.kind == other.kind == "loresheet":
            first, second = sorted(x.category or x.name for x in (entry, other))
            if first != second:
                message = _("A character has one loresheet. Keep to %(one)s or to %(other)s.")
                yield refuse("excluded", message, one=first, other=second)
        elif _bars(rules, other, sheet.rating(held), trait, sheet.rating(trait)):
            rivals.add(held)
    for rival in sorted(rivals):
        first, second = sorted((name, trait_name(rules, rival)))
        message = _("%(one)s and %(other)s rule each other out. Keep one of them.")
        yield refuse("excluded", message, one=first, other=second)


def specialties_left(rules: Rules, sheet: Sheet, skill: str = "") -> int:
    """Where each dot of some Skills brings one: in that Skill, or in all of them."""
    skills = [x for x in rules.ruleset.specialised_skills if skill in ("", x)]
    ratings = [sheet.rating(f"skill:{x}") for x in skills]
    copies = f"{PHENOM}-"
    doubled = len([x for x in sheet.traits if x == PHENOM or x.startswith(copies)])
    held = [x for x in sheet.of_kind("specialty") if not skill or skill == skill_of(rules, f":{x}")]
    return sum(ratings) + sum(sorted(ratings, reverse=True)[:doubled]) - len(held)


def check_specialty(rules: Rules, sheet: Sheet, trait: str) -> Refusals:
    if kind_of(trait) != "specialty" or not (skills := rules.ruleset.specialised_skills):
        return
    if min(specialties_left(rules, sheet, x) for x in ("", skill_of(rules, trait))) < 0:
        message = _("Each dot of %(skills)s brings one specialty. No dot is left for %(name)s.")
        facts = {"skills": ", ".join(map(title, skills)), "name": trait_name(rules, trait)}
        yield refuse("prerequisite-unmet", message, **facts)


def lacks_sphere(rules: Rules, trait: str) -> bool:
    match = rules.traits.match(trait)
    return bool(match and match.entry.needs_sphere and not rules.traits.sphere(match.label))


def flags_of(
    rules: Rules, sheet: Sheet, trait: str, at_creation: bool = False, name: str = ""
) -> Iterator[Flag]:
    kind = kind_of(trait)
    name = name or trait_name(rules, trait)
    listings = listings_of(rules, trait)
    if not listings and LIST_OF.get(kind, kind) in rules.ruleset.list_kinds:
        yield flag("off-list", _("%(name)s is not on the chronicle’s lists."), name=name)
    for listing in listings:
        if listing.availability == "restricted":
            yield flag("restricted", _("%(name)s is restricted."), name=listing.name)
    if unknown := [x for x, met in _verdicts(rules, sheet, trait, at_creation) if met is None]:
        message = _("%(name)s has a prerequisite that Seneschal cannot check: %(what)s.")
        yield flag("unchecked", message, name=name, what="; ".join(unknown))
