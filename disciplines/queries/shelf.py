"""The shelf of ready-made characters: one for each clan, with the club's changes and additions."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from django.core.cache import cache
from django.http import Http404
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from characters.models import Character, Entry, Status
from characters.queries import story
from characters.queries.layout import Layout, lay_out
from chronicles.models import Chronicle, Invite, Member
from disciplines.models import ReadyMade
from disciplines.queries import summaries
from rulebook.character.sheet import Sheet, faults, starting_sheet
from rulebook.core.xp import number
from rulebook.learning import creation
from rulebook.learning.filling import fill
from rulebook.learning.filling.story import fill_story
from rulebook.rulesets.rules import Rules

TAKEN = "ready_made"  # among the facts of the entry that puts one into play
A_DAY = 24 * 3600


def _completed(rules: Rules, row: ReadyMade) -> tuple[Sheet, list[str]]:
    """The sheet under today's rules, and why it cannot be played if so."""
    start = row.sheet if row.traits else starting_sheet(rules, "vampire", row.clan)
    if unknown := dict(faults(rules, start)):
        return starting_sheet(rules), list(unknown.values())
    sheet = fill(rules, start)
    broken = [*creation.check_counts(rules, sheet), *creation.check_lists(rules, sheet, sheet)]
    # What is restricted needs a storyteller's eye on the player too, and here it would get none.
    broken += [x for x in creation.flags_of_lists(rules, sheet, sheet) if x.code == "restricted"]
    messages = [x.message for x in broken]
    if "generation" in creation.lacking(rules, sheet, {}):
        messages.append(_("The house rules allow no generation that suits this clan."))
    return sheet, messages


@dataclass
class ShelfItem:
    chronicle: Chronicle
    row: ReadyMade  # unsaved, for a clan's own that the club has not touched

    @cached_property
    def _completed(self) -> tuple[Sheet, list[str]]:
        """Cached by all that it depends on, since filling a whole shelf takes most of a second."""
        chronicle = self.chronicle
        rules = (chronicle.ruleset, chronicle.catalogue_stamp, chronicle.house_rules)
        facts = repr((rules, self.row.sheet, get_language()))
        key = f"shelf:{hashlib.blake2s(facts.encode()).hexdigest()}"
        if (found := cache.get(key)) is None:
            found = _completed(chronicle.rules, self.row)
            cache.set(key, found, A_DAY)
        return found  # type: ignore[no-any-return]

    @property
    def slug(self) -> str:
        return self.row.slug

    @property
    def sheet(self) -> Sheet:
        return self._completed[0]

    @property
    def faults(self) -> list[str]:
        return self._completed[1]

    @property
    def is_offered(self) -> bool:
        return self.row.on_shelf and not self.faults

    @cached_property
    def story(self) -> story.Story:
        written = {part: story.as_lines(told) for part, told in self.row.story.items()}
        told = self.row.story | fill_story(self.chronicle.rules, self.sheet, written)
        return {part: told[part] for part in story.STORY_NAMES if part in told}

    @cached_property
    def character(self) -> Character:
        """Unsaved, and only to be shown or edited."""
        sheet = self.sheet
        return Character(
            status=Status.DRAFT,
            creature=sheet.creature,
            clan=sheet.clan,
            chosen_discipline=sheet.chosen_discipline,
            traits=sheet.traits,
            names=self.row.names,
            **self.story,
        )

    @property
    def clan_name(self) -> str:
        clan = self.chronicle.rules.clans.get(self.row.clan)
        return clan.name if clan else self.row.clan

    @property
    def clan_summary(self) -> str:
        return self.chronicle.rules.summary_of(f"clan:{self.row.clan}")

    @property
    def disciplines(self) -> list[str]:
        known = self.chronicle.rules.disciplines
        return [known[slug].name for slug in self.sheet.of_kind("discipline")]

    @property
    def layout(self) -> Layout:
        return lay_out(self.chronicle.rules, self.character)

    @property
    def summary(self) -> list[str]:
        rules = self.chronicle.rules
        contents = summaries.contents(rules, self.character, self.sheet)
        lines = [f"{name} {value}" for name, value in contents.items() if value]
        return [*lines, _("%(xp)s XP earned") % {"xp": number(creation.starting_xp(rules))}]


def _all_items(member: Member) -> list[ShelfItem]:
    chronicle = member.chronicle
    clans = [slug for slug, clan in member.rules.clans.items() if clan.is_offered]
    rows = {slug: ReadyMade(chronicle=chronicle, slug=slug, clan=slug) for slug in clans}
    rows |= {row.slug: row for row in ReadyMade.objects.filter(chronicle=chronicle)}
    return sorted((ShelfItem(chronicle, row) for row in rows.values()), key=lambda x: x.clan_name)


def _may_see(member: Member, item: ShelfItem) -> bool:
    return member.is_storyteller or (member.rules.house.ready_made and item.is_offered)


def shelf(member: Member) -> list[ShelfItem]:
    """Staff also get those that are off the shelf, or that the rules no longer allow."""
    return [item for item in _all_items(member) if _may_see(member, item)]


def shelf_item(member: Member, slug: str) -> ShelfItem:
    for item in _all_items(member):
        if item.slug == slug and _may_see(member, item):
            return item
    raise Http404


def why_not_take(member: Member) -> str:
    """Empty if she may take one. No storyteller approves it, so each member gets just one."""
    if not member.rules.house.ready_made:
        return _("This club has switched ready-made characters off in its house rules.")
    if member.characters.active().exists():
        return _("Ready-made characters are for those who have no character in play.")
    unconfirmed = member.characters.filter(status=Status.DEAD, death_confirmed=False)
    if unconfirmed.exclude(died_on=None).exists():
        # She could take that death back, and have two in play.
        return _("Ask a storyteller to confirm your character’s death first.")
    if Member.objects.guests().contains(member):
        return _("A guest makes no character here. Ask a storyteller to join.")
    if Entry.objects.filter(character__player=member, facts__has_key=TAKEN).exists():
        return _("You have had a ready-made character. Make your own, or ask a storyteller.")
    return ""


def walk_in_invite(member: Member) -> Invite | None:
    """The one code for the door, which its helpers may show too."""
    if not member.works_door:
        return None
    usable = Invite.objects.usable().filter(chronicle=member.chronicle_id)
    return usable.filter(walk_in__isnull=False).first()
