"""The game's words, with the chronicle's own. Only storytellers see those that it has hidden."""

from django.http import Http404
from django.utils.translation import gettext as _

from chronicles.models import Member
from rulebook.core.words import answers, fold
from rulebook.rulesets.catalogue import Term


def _is_visible(member: Member, term: Term) -> bool:
    return member.is_storyteller or not term.retired


def term_or_404(member: Member, slug: str) -> Term:
    term = member.rules.terms.get(slug)
    if not (term and _is_visible(member, term)):
        raise Http404
    return term


def terms_named(member: Member, asked: str = "") -> list[Term]:
    """Alphabetically. The screens often have a word in the plural, which finds it too."""
    singular = " ".join(word.removesuffix("s") or word for word in fold(asked[:200]).split())
    found = [
        term
        for term in member.rules.terms.values()
        if _is_visible(member, term) and answers(f"{term.label} {term.name}", singular)
    ]
    return sorted(found, key=lambda term: fold(term.label))


def grouped(member: Member, terms: list[Term]) -> dict[str, list[Term]]:
    ruleset = member.rules.ruleset
    headings = dict.fromkeys(ruleset.attribute_slugs, _("Attributes"))
    headings |= dict.fromkeys(ruleset.skill_slugs, _("Skills"))
    other = _("Words of the game")
    groups: dict[str, list[Term]] = {x: [] for x in (other, *headings.values())}
    for term in terms:
        groups[headings.get(term.slug, other)].append(term)
    return {heading: found for heading, found in groups.items() if found}
