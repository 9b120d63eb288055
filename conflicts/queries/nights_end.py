"""All that ending the night would change, for its page and for its service alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Attendance, Character
from chronicles.models import Member
from conflicts.models import Activation, Clash, Condition, Deed, Effect, Scene
from conflicts.queries.board import Person, people
from conflicts.queries.sight import in_play
from conflicts.queries.wording import counter_names
from rulebook.play import nights_end as rule
from rulebook.play.harm import UNCONSCIOUS
from rulebook.rulesets import describe


@dataclass
class NightsEnd:
    member: Member

    @cached_property
    def scenes(self) -> list[Scene]:
        return list(Scene.objects.visible_to(self.member).open())

    @cached_property
    def people(self) -> list[Person]:
        """Those in play whose trackers are not all at rest."""
        moved = in_play(self.member).exclude(trackers={})
        return list(people(self.member, moved).values())

    @property
    def wounded(self) -> list[Person]:
        return [x for x in self.people if x.wounds.marks]

    @property
    def stained(self) -> list[Person]:
        return [x for x in self.people if x.stains]

    @property
    def tallied(self) -> list[Person]:
        return [x for x in self.people if x.tally]

    @cached_property
    def rested(self) -> list[tuple[Character, str]]:
        """Each with how her other trackers go back to rest: “Hunger 4 → 1”."""
        rules = self.member.rules
        found = []
        for character in (x.character for x in self.people):
            now = character.counters(rules)
            names = counter_names(rules, character)
            rest = rule.rest(rules, character.sheet, character.trackers, heals=False)
            steps = [f"{names[slug]} {now[slug]} → {level}" for slug, level in rest.levels.items()]
            if steps:
                found.append((character, ", ".join(steps)))
        return found

    @cached_property
    def effects(self) -> list[Effect]:
        found = Effect.objects.visible_to(self.member).open_ended()
        return list(found.select_related("user", "target"))

    @cached_property
    def conditions(self) -> list[Condition]:
        """Unconsciousness from wounds goes with the wounds, so it is no choice of its own.

        Nor is a Condition that goes with a power's effect.
        """
        found = Condition.objects.visible_to(self.member).passing().filter(effect=None)
        found = found.exclude(pk__in=found.from_wounds().filter(slug=UNCONSCIOUS))
        return list(found.select_related("character"))

    def _conditions_that(self, fate: rule.Fate) -> list[Condition]:
        return [x for x in self.conditions if rule.fate_of_condition(x.slug) == fate]

    @property
    def surges(self) -> list[Condition]:
        return self._conditions_that("goes")

    @property
    def fleeting(self) -> list[Condition]:
        return self._conditions_that("goes-unless-kept")

    @property
    def lasting(self) -> list[Condition]:
        return self._conditions_that("stays-unless-dropped")

    @cached_property
    def requests(self) -> list[Activation]:
        found = Activation.objects.visible_to(self.member).pending()
        return list(found.select_related("character"))

    @cached_property
    def clashes(self) -> list[Clash]:
        found = Clash.objects.visible_to(self.member).waiting()
        return list(found.prefetch_related("contestants__character"))

    @cached_property
    def passers_by(self) -> list[Character]:
        return list(in_play(self.member).filter(presences__throwaway=True, player=None).distinct())

    def _evening(self, now: datetime) -> date:
        """The day on which this night began. Until noon it is yesterday, if there was play then."""
        day = (now - timedelta(hours=12)).date()
        began = datetime.combine(day, time.min, now.tzinfo)
        deeds = Deed.objects.filter(chronicle=self.member.chronicle_id)
        last = deeds.filter(created_at__lt=began + timedelta(days=1)).first()
        played = last and last.created_at >= began
        if played or self.member.chronicle.games.filter(date=day).exists():
            return day
        return now.date()

    @cached_property
    def visitors(self) -> dict[Character, bool]:
        """Each with whether she is checked in for a later game."""
        now = timezone.now().astimezone(self.member.chronicle.zone)
        not_begun = Q(game__date=now.date(), game__start_time__gt=now.time())
        found = in_play(self.member).filter(visitor=True)
        theirs = Attendance.objects.filter(character__in=found)
        later = theirs.filter(Q(game__date__gt=self._evening(now)) | not_begun)
        expected = set(later.values_list("character", flat=True))
        return {x: x.pk in expected for x in found}

    @property
    def dropped(self) -> list[str]:
        """What waits for a ruling or for a pool, and will wait no longer."""
        sides = [", ".join(str(x.character) for x in c.contestants.all()) for c in self.clashes]
        return [
            *(f"{x.character}: {x.name}" for x in self.requests),
            *(f"{_('Clash of Wills')}: {x}" for x in sides),
            *(f"{x.character}: {x}" for x in self.surges),
        ]

    def lines(self) -> Iterator[str]:
        """What the page lists: see `chronicles.core.shown`."""
        ended = Deed.objects.visible_to(self.member).nights_ends().count()
        yield _("Night %(number)d") % {"number": ended + 1}
        yield from (_("The scene “%(name)s” is open") % {"name": x} for x in self.scenes)
        yield from (f"{x.character}: {describe.damage(x.wounds.damage)}" for x in self.wounded)
        yield from (f"{character}: {steps}" for character, steps in self.rested)
        yield from (f"{x} → {x.target}" for x in self.effects)
        yield from (f"{x.character}: {x}" for x in (*self.fleeting, *self.lasting))
        yield from self.dropped
        yield from (_("%(name)s is an extra") % {"name": x} for x in self.passers_by)
        for visitor, expected in self.visitors.items():
            line = _("%(name)s is expected again") if expected else _("%(name)s is a visitor")
            yield line % {"name": visitor}
