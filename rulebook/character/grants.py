"""The dots that a predator type or a loresheet gives, and which traits on a sheet take them up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rulebook.character import needs
from rulebook.character.sheet import Sheet, kind_of
from rulebook.core.words import slugify
from rulebook.rulesets.catalogue import Trait
from rulebook.rulesets.rules import Rules

GRANTED = ("background", "merit", "flaw", "advantage", "skill", "attribute")


@dataclass(frozen=True)
class Grant:
    text: str
    dots: int
    options: tuple[tuple[str, str], ...]  # a trait, and the sphere that it must have if any
    fixed: str  # the one trait, where there is nothing to choose

    def takes(self, rules: Rules, trait: str) -> bool:
        if not (found := rules.traits.match(trait)):
            return (trait, "") in self.options
        spheres = [sphere for key, sphere in self.options if key == found.entry.key]
        own = rules.traits.sphere(found.label) if any(spheres) else None
        return any(not (sphere and own) or sphere == own.slug for sphere in spheres)


def option_trait(option: tuple[str, str]) -> str:
    return "-".join(filter(None, option))


def most_dots(rules: Rules, trait: str) -> int:
    return entry.dots[-1] if (entry := rules.traits.entry(trait)) else 5


def read_grant(rules: Rules, line: str) -> Grant:
    """“Herd or Fame 3” is three dots to share. A label that is no sphere only informs."""
    terms = needs.read(line).terms
    options = tuple(
        (key, slugify(term.label) if f"sphere:{slugify(term.label)}" in rules.traits else "")
        for term in terms
        for key in rules.named(term.name)
        if kind_of(key) in GRANTED
    )
    dots = terms[-1].least
    only = option_trait(options[0]) if len(options) == 1 else ""
    return Grant(line, dots, options, only if only and dots <= most_dots(rules, only) else "")


def grants_of(rules: Rules, entry: Trait | None) -> list[Grant]:
    return [read_grant(rules, line) for line in entry.grants] if entry else []


def predator_of(rules: Rules, sheet: Sheet) -> Trait | None:
    return rules.traits.entry(f"predator_type:{sheet.choice('predator_type')}")


def name_as_granted(rules: Rules, sheet: Sheet, trait: str) -> str:
    """With the label that her predator type gives it, if any: “Dark Secret (Cleaver)”."""
    entry = rules.traits.get(trait)
    predator = predator_of(rules, sheet) if entry and entry.takes_label else None
    for line in predator.grants if predator else ():
        label = needs.read(line).terms[0].label
        if entry and label and read_grant(rules, line).fixed == trait:
            return f"{entry.name} ({label})"
    return ""


@dataclass(frozen=True)
class Cover:
    granted: Counter[str]  # dots, by trait
    open: list[tuple[Grant, int]]  # each grant that has dots left, and how many


def cover(rules: Rules, sheet: Sheet, grants: Sequence[Grant]) -> Cover:
    """As many of the sheet's dots as the grants can pay for: a maximum matching, dot by dot."""
    # Advantages come last, since they may be paid for in other ways.
    held = sorted(sheet.traits, key=lambda trait: rules.traits.kind(trait) == "advantage")
    eligible = [
        [(x, dot) for x in held if grant.takes(rules, x) for dot in range(sheet.rating(x))]
        for grant in grants
    ]
    payer: dict[tuple[str, int], int] = {}

    def place(index: int, tried: set[tuple[str, int]]) -> bool:
        for dot in eligible[index]:
            if dot not in tried:
                tried.add(dot)
                if dot not in payer or place(payer[dot], tried):
                    payer[dot] = index
                    return True
        return False

    left = [x.dots - sum(place(n, set()) for _dot in range(x.dots)) for n, x in enumerate(grants)]
    return Cover(
        Counter(trait for trait, _dot in payer),
        [(grant, dots) for grant, dots in zip(grants, left, strict=True) if dots],
    )


def predators_cover(rules: Rules, sheet: Sheet) -> Cover:
    return cover(rules, sheet, grants_of(rules, predator_of(rules, sheet)))


def is_granted(rules: Rules, sheet: Sheet, trait: str) -> bool:
    """Whether her predator type and loresheet could have given all of its dots."""
    givers = filter(None, map(rules.traits.entry, sheet.traits))
    given = (grant for giver in givers for grant in grants_of(rules, giver))
    return sheet.rating(trait) <= sum(x.dots for x in given if x.takes(rules, trait))


def holder(rules: Rules, sheet: Sheet, grant: Grant) -> str:
    """The trait that a fixed grant goes to: the best that the sheet has of it, or a new one."""
    held = [trait for trait in sorted(sheet.traits) if grant.takes(rules, trait)]
    return max(held, key=sheet.rating, default=grant.fixed)


def with_loresheet(rules: Rules, sheet: Sheet, trait: str) -> Sheet:
    """A fixed grant is the first dots, and not extra ones. The others are left to be placed."""
    entry = rules.traits.entry(trait)
    unplaced = 0
    if not entry or entry.kind != "loresheet":
        return sheet
    for grant in grants_of(rules, entry):
        if grant.fixed:
            target = holder(rules, sheet, grant)
            sheet = sheet.with_ratings({target: max(sheet.rating(target), grant.dots)})
        else:
            unplaced += grant.dots
    return sheet.with_ratings({f"unplaced:{entry.slug}": min(unplaced, 10)})


def unplaced_for(rules: Rules, sheet: Sheet, trait: str, dots: int) -> str:
    """The loresheet's dots that would pay for so many of this trait, if any would."""
    for slug, left in sorted(sheet.of_kind("unplaced").items()):
        grants = grants_of(rules, rules.traits.entry(f"loresheet:{slug}"))
        if left >= dots and any(not x.fixed and x.takes(rules, trait) for x in grants):
            return f"unplaced:{slug}"
    return ""


def advantages_brought(rules: Rules, sheet: Sheet) -> Counter[str]:
    """By Background, the dots of its advantages that come with it, as with a large Haven."""
    brought = Counter[str]()
    for trait, dots in sheet.traits.items():
        if (entry := rules.traits.entry(trait)) and entry.free_advantages:
            brought[entry.slug] += entry.free_advantages[:dots][-1]
    return brought


def background_of(rules: Rules, trait: str) -> str:
    """Of an advantage. Any other trait has none."""
    entry = rules.traits.entry(trait)
    return slugify(entry.category) if entry and entry.kind == "advantage" else ""


def free_advantages_left(rules: Rules, sheet: Sheet, trait: str) -> int:
    """Those that could pay for this trait. Her first dots use them up, unless they were granted."""
    background = background_of(rules, trait)
    if not (brought := background and advantages_brought(rules, sheet)[background]):
        return 0
    granted = predators_cover(rules, sheet).granted
    own = (n - granted[x] for x, n in sheet.traits.items() if background_of(rules, x) == background)
    return brought - sum(own)
