"""The game's words, with the chronicle's own. Only storytellers see those that it has hidden."""

import re
from functools import lru_cache

from django.http import Http404
from django.utils.translation import gettext as _

from chronicles.models import Member
from rulebook.core.words import answers, fold
from rulebook.rulesets.catalogue import Listing, Term

MAX_EXPLAINED = 3


def _is_visible(member: Member, entry: Listing) -> bool:
    return member.is_storyteller or not entry.retired


@lru_cache(maxsize=4096)  # a search asks it of every name in the catalogue
def _singulars(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") or word for word in re.findall(r"\w+", fold(text)))


def term_or_404(member: Member, slug: str) -> Term:
    term = member.rules.terms.get(slug)
    if not (term and _is_visible(member, term)):
        raise Http404
    return term


def terms_named(member: Member, asked: str = "") -> list[Term]:
    """Alphabetically. The screens often have a word in the plural, which finds it too."""
    singular = " ".join(_singulars(asked[:200]))
    found = [
        term
        for term in member.rules.terms.values()
        if _is_visible(member, term) and answers(f"{term.label} {term.name}", singular)
    ]
    return sorted(found, key=lambda term: fold(term.label))


def explained(member: Member, asked: str) -> list[tuple[str, str]]:
    """For the search: the name and summary of words and entries whose name has these very words."""
    if not (wanted := _singulars(asked[:200])):
        return []
    found = []
    for entry in member.rules.entries:
        if wanted <= _singulars(entry.label) and entry.summary and _is_visible(member, entry):
            found.append((entry.label, entry.summary))
    return sorted(found, key=lambda x: len(x[0]))[:MAX_EXPLAINED]


def grouped(member: Member, terms: list[Term]) -> dict[str, list[Term]]:
    ruleset = member.rules.ruleset
    headings = dict.fromkeys(ruleset.attribute_slugs, _("Attributes"))
    headings |= dict.fromkeys(ruleset.skill_slugs, _("Skills"))
    other = _("Words of the game")
    groups: dict[str, list[Term]] = {x: [] for x in (other, *headings.values())}
    for term in terms:
        groups[headings.get(term.slug, other)].append(term)
    return {heading: found for heading, found in groups.items() if found}
