from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import models
from django.db.models import F, Q
from django.db.models.lookups import GreaterThan
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.models import Character, Memory, Status
from characters.models.memory import NOT_FORGOTTEN, Alterable, MemoryQuerySet, with_beliefs
from chronicles.models import Member
from chronicles.models.base import seldom_set
from chronicles.models.watched import WatchedQuerySet, public_key
from conflicts.models.deeds import OPEN_UNTIL, NightRecord, Payment, Span, TrackerMove, open_by
from conflicts.models.scenes import Combat, Scene
from rulebook.core.names import name_of
from rulebook.play.bodies import DEAD, can_act
from rulebook.play.combat import Count
from rulebook.play.durations import ENDINGS, Events, Lifetime, end_reason
from rulebook.play.harm import COLLAPSES
from rulebook.play.workings import Working
from rulebook.rulesets.modifiers import Modifier, Outcome
from rulebook.rulesets.rules import Rules

HIDING = Q(obscuring=True) | Q(out_of_body=True)
OVERDUE = Q(end_unseen_by_user=True) | Q(end_unseen_by_target=True)


class EndReason(models.TextChoices):
    CLOCK = "clock", _("ran out")
    DAWN = "dawn", _("ended at dawn")
    SCENE = "scene", _("ended with the scene")
    COUNT = "count", _("ended on its count")
    COMBAT = "combat", _("ended with the combat")
    CONDITION = "condition", _("ended by a Condition")
    REPLACEMENT = "replacement", _("replaced")
    CLASH = "clash", _("lost a Clash of Wills")
    SPENT = "spent", _("used up")
    CHOICE = "choice", _("ended by choice")


def _targets_memory() -> MemoryQuerySet:
    return Memory.objects.filter(character=models.OuterRef("target")).in_place_of()


class EffectQuerySet(WatchedQuerySet["Effect"]):
    def visible_to(self, member: Member) -> "EffectQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        if narration := member.narration:
            tonight = Q(pk__in=found.running().values("pk")) | Q(scene__in=narration.scenes)
            return found.filter(tonight, target__in=narration.cast)
        # One added by hand with no user counts as its target's own, and may still be a secret.
        on_others = Q(user__in=member.character_ids) & ~Q(user=F("target"))
        found = found.filter(on_others | Q(target__in=member.character_ids, revealed=True))
        return with_beliefs(found, _targets_memory(), unless=on_others).filter(NOT_FORGOTTEN)

    def with_words_known_to(self, member: Member) -> "EffectQuerySet":
        """For a player: those whose true words she knows."""
        used = Q(user__in=member.character_ids) & ~Q(user=F("target"))
        told = self.filter(target__in=member.character_ids, revealed=True, words_told=None)
        return (self.filter(used) | told.unaltered()).exclude(words="")

    def unaltered(self) -> "EffectQuerySet":
        """Those that their targets, if told of them, still know as they are."""
        return self.exclude(models.Exists(_targets_memory()))

    def running(self, at: datetime | None = None) -> "EffectQuerySet":
        """Begun and not ended, including those that a rival suspends until their clash."""
        now = timezone.now()
        at = at or now
        # A form ends when its target leaves play. Status has no history, so the past ignores it.
        in_play = Q() if at < now else Q(transformative=False) | Q(target__status=Status.ACTIVE)
        not_run_out = Q(ends_at=None) | Q(ends_at__gt=at)
        return self.filter(GreaterThan(OPEN_UNTIL, at), not_run_out, in_play, began_at__lte=at)

    def in_force(self, at: datetime | None = None) -> "EffectQuerySet":
        not_yet = Q(yielded_to__began_at__gt=at or timezone.now())
        return self.running(at).filter(Q(yielded_to=None) | not_yet, ~OVERDUE)

    def known_to(self, member: Member, at: datetime | None = None) -> "EffectQuerySet":
        """In force as far as the member knows: a player is told nothing of a rival's power."""
        found = self.visible_to(member)
        if member.runs_scenes:
            return found.in_force(at)
        as_user = Q(end_unseen_by_user=True, user__in=member.character_ids)
        as_target = Q(end_unseen_by_target=True, target__in=member.character_ids)
        return found.running(at).filter(~OVERDUE | as_user | as_target)

    def open_ended(self) -> "EffectQuerySet":
        return self.running().filter(ends_on="choice")

    def hiding(self, at: datetime | None = None) -> "EffectQuerySet":
        return self.running(at).filter(HIDING)

    def fooling(self, seers: Collection[UUID], at: datetime | None = None) -> "EffectQuerySet":
        """Those that hide somebody, and that none of these has pierced."""
        pierced = Piercing.objects.filter(seer__in=seers).values("effect")
        found = self.hiding(at).exclude(pk__in=pierced).order_by()
        return found.only("user", "target", "obscuring", "out_of_body")

    def hidden_from_member(self, member: Member) -> set[UUID]:
        own = list(member.character_ids)
        return hidden_by(self.filter(chronicle_id=member.chronicle_id).fooling(own), own)


def hidden_by(effects: Iterable["Effect"], seers: Collection[UUID] = ()) -> set[UUID]:
    """Nobody is hidden from themselves, or from the one who hides them."""
    return {pk for x in effects if x.user_id not in seers for pk in x.hides} - set(seers)


class Effect(Alterable, Span):
    """It keeps the facts that it began with, so a change to the catalogue rewrites nothing."""

    activation = models.ForeignKey(
        "Activation", models.PROTECT, null=True, blank=True, related_name="effects"
    )
    power = models.CharField(max_length=80)
    name = models.CharField(max_length=80)
    basis = models.JSONField(null=True, blank=True)  # for a clash, if it is not in the catalogue
    user = models.ForeignKey(Character, models.PROTECT, related_name="+")
    target = models.ForeignKey(Character, models.PROTECT, related_name="effects")
    revealed = models.BooleanField(default=False)  # to the target
    anonymous = models.BooleanField(default=False)  # its user was hidden when they were told
    imposed = models.BooleanField(default=False)  # added by hand with no user: `user` is the target

    words = models.TextField(blank=True, default="")  # a command, a trigger or a planted memory
    # Those that the target still knows it by, if it was renewed with others in secret.
    words_told = models.TextField(null=True, blank=True)  # noqa: DJ001 (she may know of none)

    natures = models.JSONField(default=list, blank=True)
    transformative = models.BooleanField(default=False)
    obscuring = models.BooleanField(default=False)
    out_of_body = models.BooleanField(default=False)
    body_location = models.CharField(max_length=200, blank=True)
    far_sight = models.BooleanField(default=False)
    # The second place that its user perceives. She is not in it, and can do nothing there.
    followed_scene = models.ForeignKey(
        Scene, models.PROTECT, null=True, blank=True, related_name="followed_by"
    )

    # Null in one from a release that kept none, which goes by the catalogue.
    modifiers = models.JSONField(null=True, blank=True)
    outcomes = models.JSONField(null=True, blank=True)

    duration = models.CharField(max_length=40)
    began_at = models.DateTimeField()
    scene = models.ForeignKey(Scene, models.PROTECT, null=True, blank=True, related_name="effects")
    combat = models.ForeignKey(
        Combat, models.PROTECT, null=True, blank=True, related_name="effects"
    )
    ends_on = models.CharField(max_length=20, choices=[(x, x) for x in ENDINGS])
    ends_at = models.DateTimeField(null=True, blank=True)
    ends_turn = models.PositiveIntegerField(null=True, blank=True)
    ends_count = models.IntegerField(null=True, blank=True)
    count_is_secret = models.BooleanField(
        default=False
    )  # it is the count of a fighter hidden from the target
    ended_how = models.CharField(max_length=20, choices=EndReason, blank=True)
    # Overdue: its count was passed on a fighter whom they cannot see. It is no longer in force, and
    # runs on for them until their own count moves, or its going would give that fighter away.
    end_unseen_by_user = models.BooleanField(default=False)
    end_unseen_by_target = models.BooleanField(default=False)
    # Powers do not stack, so a rival's later one suspends this. Their clash may reverse that.
    yielded_to = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")

    objects = EffectQuerySet.as_manager()

    class Meta:
        ordering = ["-began_at", "-created_at", "id"]
        indexes = [
            *open_by("effect", "chronicle", "user", "target"),
            models.Index(fields=["chronicle", "-created_at", "id"]),  # for the page of past ones
        ]

    def __str__(self) -> str:
        return self.name

    def as_believed(self, belief: str) -> dict[str, Any]:
        """Her own words, from nobody, with no marks and no end that she knows of."""
        blank = ("power", "words", "body_location", "ended_how")
        unset = (
            "basis",
            "words_told",
            "followed_scene_id",
            "ends_at",
            "ends_turn",
            "ends_count",
            "ended_at",
        )
        marks = ("transformative", "obscuring", "out_of_body", "far_sight")
        return {
            **dict.fromkeys(blank, ""),
            **dict.fromkeys(unset),
            **dict.fromkeys(marks, False),
            "name": belief,
            "user_id": self.target_id,
            "imposed": True,
            "natures": [],
            "duration": "until-ended",
            "ends_on": "choice",
        }

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        yield from (*super().touches(fields), *map(public_key, self.hides))
        if fields != () and any(x.get("condition") for x in self.outcomes or ()):
            for condition in self.conditions.all():  # they come and go with it
                yield from condition.touches(None)

    def party_id(self, side: str) -> UUID:
        """Of its `user` or its `target`, as a modifier or an outcome names them."""
        return self.user_id if side == "user" else self.target_id

    def working(self, rules: Rules) -> Working:
        if self.modifiers is None or self.outcomes is None:
            power = rules.powers.get(self.power)
            lasting = (
                [x for x in power.modifiers if not (x.option or x.on == "target")] if power else []
            )
            return Working([x for x in lasting if "lost" not in x.when])
        modifiers = [Modifier(**x) for x in self.modifiers]
        return Working(modifiers, [Outcome(**x) for x in self.outcomes])

    @property
    def hides(self) -> set[UUID]:
        hidden = ((self.target_id, self.obscuring), (self.user_id, self.out_of_body))
        return {pk for pk, is_hidden in hidden if is_hidden}

    @property
    def is_overdue(self) -> bool:
        return self.end_unseen_by_user or self.end_unseen_by_target

    @property
    def is_in_force(self) -> bool:
        """Of one that is running now."""
        return not (self.yielded_to_id or self.is_overdue)

    @property
    def last_count(self) -> Count | None:
        if self.ends_turn is None or self.ends_count is None:
            return None
        return Count(self.ends_turn, self.ends_count)

    @property
    def over(self) -> EndReason | None:
        """How it ended, if it has."""
        if self.ended_how:
            return EndReason(self.ended_how)
        if self.ends_at and self.ends_at <= timezone.now():
            return EndReason.CLOCK if self.ends_on == "clock" else EndReason.DAWN
        return EndReason.CONDITION if self.transformative and not self.target.is_active else None

    def is_over(self, at: datetime | None) -> bool:
        """Whether it has been ended, or had run out by that time, or else by now."""
        if at and not self.ended_how:
            return bool(self.ends_at and self.ends_at <= at)
        return bool(self.over)

    @property
    def over_at(self) -> datetime | None:
        ran_out = self.ends_at and self.ends_at <= timezone.now()
        return self.ended_at or (self.ends_at if ran_out else None)

    def ended_by_events(self, events: Events) -> EndReason | None:
        in_scene = self.scene_id is not None
        facts = (self.duration, self.ends_on, self.transformative, in_scene, self.last_count)
        return EndReason(how) if (how := end_reason(Lifetime(*facts), events)) else None

    def answers_to(self, member: Member) -> bool:
        """Whether it is the member's to end or reveal."""
        if member.narration:
            return not self.user.is_played_by(member)
        return member.is_storyteller or (not self.imposed and self.user.is_played_by(member))

    def words_for(self, member: Member) -> str:
        """For a member who knows of it."""
        if self.words_told is None or self.answers_to(member):
            return self.words
        return self.words_told

    @property
    def has_secrets(self) -> bool:
        """Whether there is anything left to tell its target."""
        return not self.revealed or self.words_told is not None

    @property
    def alters_memory(self) -> bool:
        return "memory" in self.natures

    @property
    def offers_belief(self) -> bool:
        """Whether staff can make its words what its target believes."""
        on_another = self.imposed or self.user_id != self.target_id
        return self.alters_memory and on_another and bool(self.words)

    def lets_follow(self, member: Member) -> bool:
        """Whether the member may follow a second scene by it, while it lasts."""
        reaches = self.far_sight or self.out_of_body
        # A narrator would see into a scene that is not hers.
        return reaches and not member.narration and self.user.is_open_to(member)

    def rivals(self) -> EffectQuerySet:
        """What cannot be on the target together with this: the same power, or another form."""
        alike = Q(power=self.power) | (Q(transformative=True) if self.transformative else Q())
        return Effect.objects.filter(alike, target=self.target_id).exclude(pk=self.pk)


class Piercing(NightRecord):
    """One who has won a clash against an effect sees through it. It still fools everybody else."""

    effect = models.ForeignKey(Effect, models.CASCADE, related_name="piercings")
    seer = models.ForeignKey(Character, models.PROTECT, related_name="+")
    clash = models.ForeignKey("Clash", models.PROTECT, related_name="piercings")

    objects = WatchedQuerySet.as_manager()


def not_ended(field: str, at: datetime | None) -> Q:
    never = Q((field, None))
    return never | Q((f"{field}__gt", at)) if at else never


class ConditionQuerySet(WatchedQuerySet["Condition"]):
    def visible_to(self, member: Member) -> "ConditionQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if narration := member.narration:
            tonight = Q(ended_at=None) | Q(ended_by__scene__in=narration.scenes)
            return found.filter(tonight, character__in=narration.cast)
        if member.is_storyteller:
            return found
        told = Effect.objects.filter(pk=models.OuterRef("effect"), revealed=True).unaltered()
        noticed = ~Q(slug__in=member.rules.unnoticed) | Q(effect=None) | models.Exists(told)
        return found.filter(noticed, character__player=member)

    def begun_by(self, at: datetime | None) -> "ConditionQuerySet":
        return self.filter(created_at__lte=at) if at else self

    def unended(self, at: datetime | None = None) -> "ConditionQuerySet":
        """Begun and not lifted, whatever has become of its effect."""
        return self.begun_by(at).filter(not_ended("ended_at", at))

    def current(self, at: datetime | None = None) -> "ConditionQuerySet":
        """One that a power gave lasts for as long as that effect seems to run, to its bearer."""
        runs = not_ended("effect__ended_at", at) & Q(effect__yielded_to=None)
        runs &= not_ended("effect__ends_at", at or timezone.now())
        runs &= Q(effect__end_unseen_by_user=False) | Q(effect__end_unseen_by_target=True)
        return self.unended(at).filter(Q(effect=None) | runs)

    def passing(self) -> "ConditionQuerySet":
        """Those that the end of a night may lift: all but death."""
        return self.current().exclude(slug=DEAD)

    def from_wounds(self) -> "ConditionQuerySet":
        """Torpor and unconsciousness that followed by themselves, and that nobody gave by hand."""
        same = {"deed": models.OuterRef("began_by"), "character": models.OuterRef("character")}
        moved = models.Exists(TrackerMove.objects.filter(**same))
        paid = models.Exists(Payment.objects.filter(**same))  # an older release kept no moves
        return self.filter(moved | paid, slug__in=COLLAPSES)


class Condition(Span):
    character = models.ForeignKey(Character, models.PROTECT, related_name="conditions")
    slug = models.CharField(max_length=80)
    imposed = models.BooleanField(default=False)  # by a storyteller, so no player can lift it
    effect = models.ForeignKey(
        Effect, models.CASCADE, null=True, blank=True, related_name="conditions", db_index=False
    )

    objects = ConditionQuerySet.as_manager()

    class Meta:
        ordering = ["slug", "id"]
        indexes = [
            models.Index(fields=["chronicle", "ended_at"]),
            seldom_set("effect", name="conditions_of_an_effect"),
        ]

    def __str__(self) -> str:
        return name_of(self.slug)

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        yield from super().touches(fields)
        if not can_act(True, [self.slug]):  # the count shown to players skips them
            yield public_key(self.character_id)
