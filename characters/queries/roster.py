"""Questions about who is in the chronicle."""

from collections.abc import Mapping

from django.db.models import IntegerField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from characters.models import Character, Status
from characters.models.character import CharacterQuerySet, fold
from chronicles.models import Member
from rulebook.character import needs
from rulebook.character.sheet import IDENTITY, Sheet, kind_of, trait_name
from rulebook.learning.checks import teaching_clans
from rulebook.rulesets.rules import Rules


def _with_dots(found: CharacterQuerySet, discipline: str, dots: int) -> CharacterQuerySet:
    rating = Cast(KeyTextTransform(f"discipline:{discipline}", "traits"), IntegerField())
    return found.alias(rating=rating).filter(rating__gte=dots)


def _in_details(rules: Rules, details: Mapping[str, str], asked: str) -> bool:
    """“Sire: Mara”, or just “Mara”. An older sheet has its choices there too, as text."""
    if {kind_of(trait) for trait in rules.named(asked)} - {*rules.ruleset.choices}:
        return False
    wanted = fold(asked.replace(":", " ")).split()
    lines = (fold(f"{label} {text}") for label, text in details.items())
    return any(all(word in line for word in wanted) for line in lines)


def _having(rules: Rules, found: CharacterQuerySet, asked: str) -> CharacterQuerySet:
    """Read in Python, since a label or an older spelling is beyond what SQL can match."""
    lines = [line.strip() for line in asked.split(";") if line.strip()]
    rows = found.order_by().values_list("pk", "details", *IDENTITY, "traits").iterator()
    return found.filter(
        pk__in=[
            pk
            for pk, details, *sheet in rows
            if all(
                needs.is_met(rules, Sheet(*sheet), needs.read(x)) or _in_details(rules, details, x)
                for x in lines
            )
        ]
    )


def _in_words(rules: Rules, trait: str, dots: int) -> str:
    return trait_name(rules, trait) + f" {dots}" * (dots > 1)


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
    traits = [(trait, dots), (predator_type and f"predator_type:{predator_type}", 1)]
    has = "; ".join([has, *(_in_words(member.rules, *x) for x in traits if x[0])]).strip("; ")
    probing = clan or discipline or can_teach or status or has
    found = Character.objects.open_to(member) if probing else Character.objects.visible_to(member)
    found = found.filter(status=status) if status else found.exclude(status=Status.WITHDRAWN)
    if clan:
        found = found.filter(clan=clan)
    if discipline:
        found = _with_dots(found, discipline, dots)
    if can_teach:
        found = _with_dots(found, can_teach, 1).active().filter(creature="vampire")
        if (clans := teaching_clans(member.rules, can_teach)) is not None:
            found = found.filter(clan__in=clans)
    found = found.search_with_players(q) if member.is_storyteller else found.search(q)
    return (_having(member.rules, found, has) if has else found).select_related(
        "player__user", "domitor"
    )


def domitor_for(member: Member, ghoul: Character) -> Character | None:
    """None as well where the member may not know of her."""
    domitor = ghoul.domitor if ghoul.domitor_id else None
    return domitor if domitor and domitor.is_visible_to(member) else None


def ghouls_for(member: Member, domitor: Character) -> CharacterQuerySet:
    ghouls = Character.objects.filter(domitor=domitor, creature="ghoul").active()
    return ghouls.only("name", "portrait") if domitor.is_open_to(member) else ghouls.none()
