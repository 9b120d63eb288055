from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from characters.models import Character
from characters.queries.linked import with_names_of
from chronicles.models import Member, Permission
from conflicts import models
from conflicts.queries.options import powers
from conflicts.queries.reports import ActivationReport
from conflicts.queries.states import sees_as_a_player, state_of
from conflicts.queries.waiting import AIMS
from conflicts.services import activations
from rulebook.play import durations
from rulebook.play.using import SIGHTS
from rulebook.rulesets import describe
from web.common.api import extra_route, lists, retrieves, route
from web.common.serializers import Batched, Moment, Overrulable, Ref, Serializer
from web.night.api import serializers
from web.night.api.base import NightViewSet
from web.night.api.effects import Effect, words
from web.night.api.scenes import InScene


def _characters(**options: Any) -> s.ListField:
    most = activations.MAX_TARGETS
    return s.ListField(
        child=Ref(Character.objects.visible_to), required=False, max_length=most, **options
    )


class Ruling(Overrulable):
    succeeded = s.BooleanField(
        required=False, allow_null=True, help_text="Decided at the table. For storytellers."
    )
    successes = serializers.successes(required=False, help_text="From real dice. For storytellers.")
    throw = serializers.throw()
    ticks = serializers.ticks()
    specialty = serializers.specialty()
    again = serializers.again()
    rote = serializers.rote()
    difficulty = serializers.difficulty()
    modifier = serializers.modifier()
    target_modifier = serializers.modifier()
    had_attention = s.BooleanField(
        required=False, help_text="Answers `no-focus`. From a player it is a claim."
    )
    rouse_failures = s.IntegerField(
        required=False, min_value=0, max_value=5, help_text="If absent, the server throws."
    )
    words = words()


class NewActivation(Ruling):
    character = Ref(Character.objects.open_to)
    power = s.CharField(max_length=80)
    targets = _characters()
    relenting = _characters(help_text="Targets who do not resist. For storytellers.")
    resisting = _characters(help_text="Targets who spend Willpower. For storytellers.")
    openly = s.BooleanField(
        required=False,
        help_text="The targets are told, and may agree or relent. A player may then give `throw`.",
    )
    sight = s.ChoiceField(SIGHTS, required=False)
    at = Moment(required=False, allow_null=True, help_text="Earlier than now. For storytellers.")
    miles = s.FloatField(required=False, allow_null=True, min_value=0, max_value=1e9)
    body_location = s.CharField(required=False, allow_blank=True, max_length=200)
    weapon = s.BooleanField(required=False, help_text="It is done with a physical weapon.")
    vitae = s.IntegerField(required=False, min_value=0, help_text="Where the cost is a range.")
    willpower = s.IntegerField(required=False, min_value=0, help_text="Likewise.")
    spend_willpower = s.BooleanField(required=False, help_text="For three more dice.")


class Aim(serializers.Pooled, serializers.Thrown):
    """The pool and dice are the target’s, in a contested roll. Only storytellers get them."""

    target = s.UUIDField(allow_null=True)
    relents = s.BooleanField()
    agrees = s.BooleanField(allow_null=True, help_text="To an open request. Null until answered.")
    succeeded = s.BooleanField(allow_null=True)


class Activation(Batched, serializers.Pooled, serializers.Thrown):
    """A player’s `pool` leaves out what a victim’s Resistance took off it."""

    id = s.UUIDField()
    status = s.ChoiceField(models.Activation.Status.values)
    scene = s.UUIDField(allow_null=True)
    character = s.UUIDField(allow_null=True)
    power = s.CharField()
    at = s.DateTimeField(allow_null=True)
    opposing_pool = s.IntegerField(allow_null=True, help_text="The highest, of several.")
    succeeded = s.BooleanField(allow_null=True)
    targets = Aim(many=True)
    paid = s.DictField(child=s.IntegerField(), help_text="How the user’s trackers moved.")
    sign = s.CharField(allow_blank=True, help_text="How the Beast showed, on a failure.")
    words = s.CharField(allow_blank=True)
    changes = serializers.Befallen(many=True)
    effects = Effect(many=True)
    clashes = s.ListField(child=s.UUIDField(), help_text="Those noticed. For storytellers.")

    def facts(self, records: Sequence[Any]) -> dict[Any, dict[str, Any]]:
        member = self.member
        prefetch_related_objects(records, AIMS)
        effects = defaultdict(list)
        clashes = defaultdict(list)
        left = models.Effect.objects.visible_to(member).filter(activation__in=records)
        for effect in with_names_of(left, "user", "target"):
            effects[effect.activation_id].append(effect)
        if member.runs_scenes:
            deeds = [x.deed_id for x in records if x.deed_id]
            noticed = models.Clash.objects.visible_to(member).filter(began_by__in=deeds)
            for deed, pk in noticed.values_list("began_by", "pk"):
                clashes[deed].append(pk)
        return {
            x.pk: _facts(member, x) | {"effects": effects[x.pk], "clashes": clashes[x.deed_id]}
            for x in records
        }


def _facts(member: Member, use: models.Activation) -> dict[str, Any]:
    report = ActivationReport(member, use)
    aims = [
        {
            "target": aim.target and aim.target.pk,
            "relents": aim.relents,
            "agrees": aim.agrees,
            "succeeded": aim.succeeded,
            **serializers.pool_facts(aim.parts),
            **serializers.roll_facts(aim.roll),
        }
        for aim in report.aims
    ]
    return {
        **{name: getattr(use, name) for name in ("id", "status", "power", "at", "succeeded")},
        **serializers.pool_facts(report.parts),
        **serializers.roll_facts(report.roll),
        "scene": use.scene_id,
        "character": report.user and report.user.pk,
        "opposing_pool": max((x["pool"] for x in aims if x["parts"]), default=report.difficulty),
        "targets": aims,
        "paid": report.paid,
        "changes": serializers.change_facts(report.changes),
        "sign": use.sign,
        "words": report.words,
    }


class ActivationQuery(Serializer):
    status = s.ChoiceField(models.Activation.Status.values, required=False)


class SceneActivations(InScene):
    list = lists(Activation, query=ActivationQuery)
    retrieve = retrieves(Activation)

    def get_queryset(self) -> QuerySet[models.Activation]:
        found = self.within(models.Activation.objects.visible_to(self.member))
        aims = Prefetch("aims", with_names_of(models.Aim.objects.all(), "target"))
        return with_names_of(found, "character").prefetch_related(aims)

    @route(NewActivation, Activation, status=201)
    def create(self, **fields: Any) -> models.Activation:
        """Uses a power. A player’s power on somebody else is `pending` until it is ruled on."""
        return activations.use_power(self.member, scene=self.scene(), **fields)


class PowerAgreement(Serializer):
    resists = s.BooleanField(required=False, help_text="With a point of Willpower, in Requiem.")
    ticks = serializers.ticks()


class Activations(SceneActivations):
    """In any scene, or in none."""

    @extra_route("post", Ruling, Activation, role=Permission.RUN_SCENES)
    def allow(self, **ruling: Any) -> models.Activation:
        return activations.allow(self.member, self.named(models.Activation), **ruling)

    @extra_route("post", gives=Activation)
    def relent(self) -> models.Activation:
        """The target’s player concedes a power that was used openly."""
        return activations.relent(self.member, self.named(models.Activation))

    @extra_route("post", PowerAgreement, Activation)
    def agree(self, **answer: Any) -> models.Activation:
        """The target’s player accepts an open power’s throw, or that it be rolled."""
        return activations.agree(self.member, self.named(models.Activation), **answer)

    @extra_route("post", gives=Activation)
    def dispute(self) -> models.Activation:
        """The target’s player does not, and leaves it to a storyteller."""
        return activations.dispute(self.member, self.named(models.Activation))

    @extra_route("post", gives=Activation)
    def drop(self) -> models.Activation:
        """A storyteller declines a request, or its player withdraws it."""
        return activations.drop_request(self.member, self.named(models.Activation))


class UsablePower(serializers.Pooled):
    slug = s.CharField()
    name = s.CharField()
    cost = s.CharField(help_text="In words.")
    rouse_checks = s.IntegerField()
    vitae = s.ListField(child=s.IntegerField(), help_text="[least, most]")
    willpower = s.ListField(child=s.IntegerField(), help_text="[least, most]")
    duration = s.CharField()
    words = s.CharField(help_text="What its words are called. Empty if it has none.")


class UsablePowers(NightViewSet):
    @route(gives=UsablePower, many=True)
    def list(self) -> Sequence[dict[str, Any]]:
        """The powers that a character has, each with their pool and its cost."""
        rules = self.member.rules
        allowed = Character.objects.open_to(self.member)
        character = get_object_or_404(allowed, pk=self.kwargs["character_id"])
        state = state_of(rules, character, sees_as_a_player(self.member))
        return [
            dict(power)
            | serializers.pool_facts(pool)
            | {"cost": describe.cost(power), "duration": durations.of(rules, power)}
            for power, pool in powers(rules, character, state)
        ]
