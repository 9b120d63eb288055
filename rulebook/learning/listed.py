"""Whether a sheet may hold a listed trait, and what an approver should be told of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import count

from rulebook.character import needs
from rulebook.character.sheet import Sheet, kind_of, skill_of, slug_of, trait_name
from rulebook.core.refusals import Flag, Refusal, flag, refuse
from rulebook.core.words import _, title
from rulebook.rulesets.catalogue import Listing, Trait
from rulebook.rulesets.lists import LIST_OF
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules

Refusals = Iterator[Refusal]
PHENOM = "phenom"  # a merit: each copy doubles one Skill's specialties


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
    for held in sorted(named_on(rules, sheet)):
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
        yield translated(need.text), at_creation if only_new else needs.is_met(rules, sheet, need)


def unmet_needs(rules: Rules, sheet: Sheet, trait: str, at_creation: bool) -> list[str]:
    return [need for need, met in _verdicts(rules, sheet, trait, at_creation) if met is False]


def check_prerequisites(rules: Rules, sheet: Sheet, trait: str, at_creation: bool) -> Refusals:
    """`sheet` holds the trait already, here and in the checks below."""
    if unmet := unmet_needs(rules, sheet, trait, at_creation):
        message = _("%(name)s has a prerequisite that is not met: %(what)s.")
        facts = {"name": trait_name(rules, trait), "what": "; ".join(unmet)}
        yield refuse("prerequisite-unmet", message, **facts)


def _named_by(rules: Rules, traits: Collection[str], entry: Trait) -> set[str]:
    terms = (term for line in entry.excludes for term in needs.read(line).terms)
    return {trait for term in terms for trait in needs.bearing(rules, traits, term)}


def _may_bar(entry: Trait) -> bool:
    return bool(entry.excludes or entry.prerequisites or entry.kind == "loresheet")


def _bars(rules: Rules, entry: Trait, held_dots: int, trait: str, dots: int) -> bool:
    """Whether a listed trait rules out another, or sets it a limit that it is over."""
    if entry.excludes and _named_by(rules, [trait], entry):
        return True
    if not (entry.prerequisites and rules.traits.entry(trait)):
        return False
    alone = (x.terms[0] for x in needs_of(entry, held_dots, at_creation=True) if len(x.terms) == 1)
    exceeded = (term for term in alone if term.most is not None and dots > term.most)
    return any(trait in needs.bearing(rules, [trait], term) for term in exceeded)


def named_on(rules: Rules, sheet: Sheet) -> list[str]:
    """Its merits, Backgrounds, specialties and so on."""
    return [f"{kind}:{slug}" for kind in rules.ruleset.named_kinds for slug in sheet.of_kind(kind)]


def entries_of(rules: Rules, traits: Iterable[str]) -> dict[str, Trait]:
    """By trait, for those that are on a list."""
    return {trait: found.entry for trait in traits if (found := rules.traits.match(trait))}


def check_company(rules: Rules, sheet: Sheet, trait: str) -> Refusals:
    """Against the rest of the sheet: exclusions either way, a second copy, a second loresheet."""
    return check_among(rules, sheet, trait, entries_of(rules, named_on(rules, sheet)))


def check_among(rules: Rules, sheet: Sheet, trait: str, entries: dict[str, Trait]) -> Refusals:
    """The same, for a caller that has the sheet's `entries` already."""
    entry = rules.traits.entry(trait)
    rivals = _named_by(rules, sheet.traits, entry) - {trait} if entry else set()
    others = {  # one of each entry and rating, however many copies there are
        (other.kind, other.slug, sheet.traits[held]): (held, other)
        for held, other in entries.items()
        if held != trait and (other is entry or _may_bar(other))
    }
    for held, other in others.values():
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
        first, second = sorted(trait_name(rules, x) for x in (trait, rival))
        message = _("%(one)s and %(other)s rule each other out. Keep one of them.")
        yield refuse("excluded", message, one=first, other=second)


def _specialties_left(rules: Rules, sheet: Sheet) -> dict[str, int]:
    """For each Skill that has a specialty, and under "" for all Skills together."""
    ratings = {x: sheet.rating(f"skill:{x}") for x in rules.ruleset.specialised_skills}
    doubled = sum(1 for x in sheet.of_kind("merit") if x.partition("-")[0] == PHENOM)
    held = Counter(skill_of(rules, f"specialty:{x}") for x in sheet.of_kind("specialty"))

    def brought_by(dots: list[int]) -> int:
        return sum(dots) + sum(sorted(dots, reverse=True)[:doubled])

    left = {skill: brought_by([ratings.get(skill, 0)]) - count for skill, count in held.items()}
    return left | {"": brought_by([*ratings.values()]) - held.total()}


def specialties_left(rules: Rules, sheet: Sheet) -> int:
    """Where each dot of some Skills brings one."""
    return _specialties_left(rules, sheet)[""]


def open_to_a_specialty(rules: Rules, sheet: Sheet) -> list[str]:
    """The Skills in which she could take one more."""
    if not (skills := rules.ruleset.specialised_skills):
        return list(rules.ruleset.skill_slugs)
    left = _specialties_left(rules, sheet)
    if left[""] <= 0:
        return []
    return [x for x in skills if left.get(x, sheet.rating(f"skill:{x}")) > 0]


def check_specialties(
    rules: Rules, sheet: Sheet, traits: Iterable[str]
) -> Iterator[tuple[str, Refusal]]:
    """Each of these traits that is a specialty for which no dot is left."""
    skills = rules.ruleset.specialised_skills
    asked = [x for x in traits if x.startswith("specialty:")]
    if not (skills and asked):
        return
    overdrawn = {skill for skill, left in _specialties_left(rules, sheet).items() if left < 0}
    for trait in asked if overdrawn else ():
        if overdrawn & {"", skill_of(rules, trait)}:
            message = _("Each dot of %(skills)s brings one specialty. No dot is left for %(name)s.")
            facts = {"skills": ", ".join(map(title, skills)), "name": trait_name(rules, trait)}
            yield trait, refuse("prerequisite-unmet", message, **facts)


def check_specialty(rules: Rules, sheet: Sheet, trait: str) -> Refusals:
    return (refusal for _trait, refusal in check_specialties(rules, sheet, [trait]))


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
