from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.models import Character
from characters.queries.linked import with_names_of
from chronicles.core.services import enforce, parse
from chronicles.models import Permission
from conflicts import models
from conflicts.queries.loading import snapshot_of
from conflicts.queries.parties import check_ticks, match
from conflicts.queries.reports import ChallengeReport
from conflicts.services import challenges
from conflicts.services.backdating import time_of
from rulebook.core.dice import Part, size
from rulebook.play import challenges as rule
from rulebook.play import results
from web.common.api import extra_route, lists, retrieves, route
from web.common.serializers import Dated, Overrulable, Ref, Serializer, Shown, Summary
from web.night.api import serializers
from web.night.api.base import NightViewSet


def _slugs(help_text: str) -> s.ListField:
    child = s.CharField(max_length=80)
    return s.ListField(child=child, required=False, max_length=4, help_text=help_text)


class Proposal(Serializer):
    character = Ref(Character.objects.open_to)
    target = Ref(Character.objects.visible_to, required=False)
    attack = s.CharField(
        required=False, max_length=20, help_text="A Skill. It fills in both pools."
    )
    item = Ref(models.Item.objects.visible_to, required=False, help_text="A weapon that she holds.")
    traits = _slugs("Attributes and Skills.")
    against = _slugs("The target’s.")
    spend_willpower = s.BooleanField(required=False, help_text="In `requiem`, for three dice.")
    specialty = serializers.specialty()
    throw = serializers.throw()
    ticks = serializers.ticks()
    potency = s.BooleanField(required=False, help_text="Adds her Blood Potency, or its like.")


class NewChallenge(Proposal, Overrulable, Shown, Dated):
    scene = Ref(models.Scene.objects.visible_to, required=False)
    weapon = s.CharField(required=False, max_length=80, help_text="A slug from `items/gear/`.")
    target_potency = s.BooleanField(required=False, help_text="Likewise, to `against`.")
    again = serializers.again()
    rote = serializers.rote()
    frenzy = s.BooleanField(required=False)
    breaking_point = s.IntegerField(
        required=False, min_value=1, max_value=10, help_text="Its level."
    )
    difficulty = serializers.difficulty()
    modifier = serializers.modifier()
    target_modifier = serializers.modifier()
    successes = serializers.successes(required=False, help_text="From real dice.")
    target_successes = serializers.successes(
        required=False, help_text="Likewise, in a contest or a dodge."
    )
    succeeded = s.BooleanField(required=False, allow_null=True, help_text="Decided at the table.")

    def validate_weapon(self, slug: str) -> list[str]:
        return [slug]


class Agreement(Overrulable):
    ticks = serializers.ticks()


class Settled(serializers.Pooled):
    opposing_pool = s.IntegerField(allow_null=True, help_text="Or the difficulty, or the Defence.")
    opposing_parts = serializers.Term(many=True)
    succeeded = s.BooleanField(allow_null=True)
    critical = s.BooleanField(allow_null=True)
    damage = s.IntegerField(allow_null=True)
    damage_kind = s.CharField(allow_blank=True)
    lighter_damage = s.IntegerField(
        allow_null=True, help_text="How much of `damage` is one step lighter than `damage_kind`."
    )


def _opposing(parts: list[Part]) -> dict[str, Any]:
    return {"opposing_parts": parts, "opposing_pool": size(parts) if parts else None}


class ChallengePreview(Settled):
    """The result is null unless the request settles it."""

    again = s.IntegerField(help_text="With weapons and Conditions. At 11, no die rolls again.")
    rote = s.BooleanField()
    dodged = s.BooleanField(help_text="The target rolls `opposing_pool`.")
    tie_succeeds = s.BooleanField(allow_null=True)
    reminders = s.ListField(child=s.CharField())
    ticks = serializers.Tick(many=True)
    shown = Summary()


class Challenge(Settled, serializers.Thrown):
    """A player gets her own pool, as attacker or as target, and only the damage that she took."""

    id = s.UUIDField()
    status = s.ChoiceField(models.Challenge.Status.values)
    name = s.CharField()
    scene = s.UUIDField(allow_null=True)
    character = s.UUIDField(allow_null=True)
    target = s.UUIDField(allow_null=True)
    against = s.ListField(child=s.CharField())
    throw = s.CharField(allow_null=True)
    changes = serializers.Befallen(many=True)
    created_at = s.DateTimeField()

    def to_representation(self, instance: Any) -> dict[str, Any]:
        report = ChallengeReport(self.member, instance)
        tried = instance.tried
        lapsed = instance.status == "pending" and not instance.is_pending
        facts = {
            **{x: getattr(instance, x) for x in ("id", "succeeded", "created_at")},
            **{x: getattr(tried, x) for x in ("name", "against", "throw")},
            **serializers.pool_facts(report.parts),
            **serializers.roll_facts(next(iter(report.rolls), None)),
            **_opposing(report.opposing),
            "status": "withdrawn" if lapsed else instance.status,
            "scene": instance.scene_id if self.member.runs_scenes else None,
            "character": report.character and report.character.pk,
            "target": report.target and report.target.pk,
            "changes": serializers.change_facts(report.changes),
            "critical": report.critical,
            "damage": report.damage,
            "lighter_damage": report.damage and instance.lighter_damage,
            "damage_kind": "" if report.damage is None else instance.damage_kind,
        }
        return super().to_representation(facts)


class Challenges(NightViewSet):
    list = lists(Challenge)
    retrieve = retrieves(Challenge)

    def get_queryset(self) -> QuerySet[models.Challenge]:
        found = models.Challenge.objects.visible_to(self.member).select_related("scene")
        return with_names_of(found, "character", "target")

    @route(NewChallenge, Challenge, status=201, role=Permission.RUN_SCENES)
    def create(self, **fields: Any) -> models.Challenge:
        """A hit’s damage is applied. In `requiem`, without `successes`, the server rolls."""
        return challenges.settle_challenge(self.member, **fields)

    @extra_route("post", NewChallenge, ChallengePreview, role=Permission.RUN_SCENES, detail=False)
    def preview(self, character: Character, override: str = "", **fields: Any) -> dict[str, Any]:
        """Nothing is rolled, spent or stored."""
        rules = self.member.rules
        target = fields.pop("target", None)
        item = fields.pop("item", None)
        scene = fields.pop("scene", None)
        fields.pop("shown", None)
        at = time_of(self.member, fields.pop("at", None))
        snapshot = snapshot_of(self.member, scene, character, target, at=at)
        tried = parse(rule.Attempt, fields)
        matchup = match(snapshot, self.member, character, target, tried, item, scene)
        enforce(self.member, matchup.refusals, override)
        check_ticks(tried.ticks, matchup.ticks)
        pools = matchup.pools
        tie = matchup.by_throw.get("tie")
        result = results.result(rules, pools, matchup.tried, None)
        return {
            **serializers.pool_facts(matchup.parts),
            **_opposing(pools.opposing.parts),
            **{x: result and getattr(result, x) for x in ("succeeded", "critical", "damage")},
            **pools.own.quality._asdict(),
            "damage_kind": (result and result.worst) or pools.damage_kind,
            "lighter_damage": result and result.lighter,
            "dodged": pools.dodged,
            "tie_succeeds": tie and tie.succeeded,
            "reminders": pools.own.reminders + pools.opposing.reminders,
            "ticks": matchup.ticks,
            "shown": matchup.lines,
        }

    @extra_route("post", Proposal, Challenge, status=201, detail=False)
    def propose(self, **fields: Any) -> models.Challenge:
        """For players. It is `pending` until its target agrees. With none, `requiem` rolls it."""
        return challenges.propose_challenge(self.member, **fields)

    @extra_route("post", Agreement, Challenge)
    def agree(self, **fields: Any) -> models.Challenge:
        return challenges.agree(self.member, self.get_object(), **fields)

    @extra_route("post", gives=Challenge)
    def drop(self) -> models.Challenge:
        """Withdraws a proposal, or turns it down."""
        return challenges.drop_challenge(self.member, self.get_object())
