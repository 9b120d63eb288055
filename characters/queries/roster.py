"""Questions about who is in the chronicle."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from django.db.models import IntegerField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.models.character import CharacterQuerySet, named_trait
from characters.queries.story import STORY_NAMES, as_lines, part_called, texts_under
from chronicles.models import Member
from rulebook.character import needs
from rulebook.character.sheet import IDENTITY, Sheet, kind_of, slug_of
from rulebook.core.words import fold, title
from rulebook.learning.checks import teaching_clans
from rulebook.rulesets.rules import Rules

AT_LEAST = re.compile(
    r" ?(?:at least |>= ?|≥ ?)?(?P<dots>[0-9]{1,2})(?: ?\+| or (?:more|higher|above))?(?= or |$)",
    re.IGNORECASE,
)


def _with_dots(found: CharacterQuerySet, discipline: str, dots: int) -> CharacterQuerySet:
    rating = Cast(KeyTextTransform(f"discipline:{discipline}", "traits"), IntegerField())
    return found.alias(rating=rating).filter(rating__gte=dots)


def _in_words(story: Mapping[str, Any], label: str, asked: str) -> bool:
    """“Sire: Mara”. Text counts only where its field is named, and Tamara is not Mara."""
    texts = texts_under(story["details"], label)
    if (part := part_called(label)) in STORY_NAMES:
        texts += as_lines(story[part])
    held = fold(" ".join(texts))
    return all(re.search(rf"(?<!\w){re.escape(x)}(?!\w)", held) for x in fold(asked).split())


def _holds(rules: Rules, sheet: Sheet, trait: str, dots: int) -> bool:
    """By its key. With no label it stands for any, and an older spelling counts."""
    kind = kind_of(trait)
    wanted = rules.traits.match(trait)
    if not wanted:
        return sheet.rating(trait) >= dots or (kind, slug_of(trait)) == ("clan", sheet.clan)
    if kind in rules.ruleset.choices:
        return wanted.entry.slug == sheet.choice(kind)
    return any(
        (found := rules.traits.match(held))
        and found.entry is wanted.entry
        and f"-{wanted.label}-" in (f"-{found.label}-" if wanted.label else "--")
        for held, rating in sheet.traits.items()
        if rating >= dots and kind_of(held) in rules.ruleset.named_kinds
    )


def _lines(rules: Rules, has: str) -> Iterator[str]:
    """As the rulebook reads them: “Streetwise 3+” and “Streetwise: 3” are “Streetwise 3”."""
    for line in filter(None, map(str.strip, has.split(";"))):
        field, _colon, rest = line.partition(":")
        if rest and not rules.named(field):
            yield line
        else:
            yield AT_LEAST.sub(r" \g<dots>", line).replace(":", " ")


def _answers(rules: Rules, sheet: Sheet, story: Mapping[str, Any], line: str) -> bool:
    label, _colon, name = line.partition(":")
    if not name:
        return bool(needs.is_met(rules, sheet, needs.read(line)))
    kind = part_called(label)
    is_choice = kind in ("clan", *rules.ruleset.choices)  # “Predator type: Siren”
    if is_choice and _holds(rules, sheet, named_trait(kind, name), 1):
        return True
    return _in_words(story, label, name)


def askable(rules: Rules) -> list[str]:
    listings = (*rules.traits.values(), *rules.clans.values(), *rules.disciplines.values())
    ratings = (*rules.ruleset.attribute_slugs, *rules.ruleset.skill_slugs)
    return sorted({x.name for x in listings} | {*map(title, ratings)})


def unknown_traits(member: Member, has: str) -> list[str]:
    """A sentence for each name that is in no list, and on no sheet that the member may read."""
    rules = member.rules
    everybody = Character.objects.open_to(member)
    lines = (line for line in _lines(rules, has) if ":" not in line)
    names = (term.name for line in lines for term in needs.read(line).terms)
    sentences = []
    for name in dict.fromkeys(names):
        if rules.named(name) or having(rules, everybody, name, {}).exists():
            continue
        sentence = _("No trait is called “%(name)s”.") % {"name": name}
        if alike := get_close_matches(name.title(), askable(rules), 1):
            sentence += " " + _("Did you mean %(name)s?") % {"name": alike[0]}
        sentences.append(sentence)
    return sentences


def having(
    rules: Rules, found: CharacterQuerySet, has: str, traits: Mapping[str, int]
) -> CharacterQuerySet:
    """Read in Python, since a label or an older spelling is beyond what SQL can match."""
    lines = list(_lines(rules, has))

    def fits(row: Mapping[str, Any]) -> bool:
        sheet = Sheet(row["creature"], row["clan"], row["chosen_discipline"], row["traits"])
        held = all(_holds(rules, sheet, *wanted) for wanted in traits.items())
        return held and all(_answers(rules, sheet, row, line) for line in lines)

    texts = (*STORY_NAMES, "details") if any(":" in line for line in lines) else ()
    rows = found.order_by().values("pk", *IDENTITY, "traits", *texts)
    return found.filter(pk__in=[x["pk"] for x in rows.iterator() if fits(x)])


def narrowed(
    member: Member,
    q: str = "",
    clan: str = "",
    discipline: str = "",
    dots: int = 1,
    can_teach: str = "",
    status: str = "",
    has: str = "",
    trait: str = "",
    predator_type: str = "",
) -> CharacterQuerySet:
    # A question about sheets is asked only of those that the member may read.
    traits = {trait: dots} if trait else {}
    traits |= {f"predator_type:{predator_type}": 1} if predator_type else {}
    probing = clan or discipline or can_teach or status or has or traits
    found = Character.objects.open_to(member) if probing else Character.objects.visible_to(member)
    found = found.filter(status=status) if status else found.exclude(status=Status.WITHDRAWN)
    if probing and not status:
        found = found.filter(rewrite_of=None)  # or she would be counted twice
    if clan:
        found = found.filter(clan=clan)
    if discipline:
        found = _with_dots(found, discipline, dots)
    if can_teach:
        found = _with_dots(found, can_teach, 1).active().filter(creature="vampire")
        if (clans := teaching_clans(member.rules, can_teach)) is not None:
            found = found.filter(clan__in=clans)
    found = found.search_with_players(q) if member.is_storyteller else found.search(q)
    return (having(member.rules, found, has, traits) if has or traits else found).select_related(
        "player__user", "domitor"
    )


def domitor_for(member: Member, ghoul: Character) -> Character | None:
    """None as well where the member may not know of her."""
    domitor = ghoul.domitor if ghoul.domitor_id else None
    return domitor if domitor and domitor.is_visible_to(member) else None
