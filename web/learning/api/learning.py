from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from characters.models import Character
from characters.queries.linked import with_names_of
from chronicles.models import Member, Role
from disciplines import models
from disciplines.queries.buyer import read_purchase
from disciplines.queries.evidence import cases
from disciplines.services import learning, lessons
from rulebook.core import refusals
from rulebook.learning.prices import Purchase
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Overrulable, Reason, Ref, Serializer, Shown, Xp
from web.learning.api.plans import Refusal
from web.sheets.api.serializers import OptionalSlug

AS_STORED = ("trait", "actions", "reason", "overruled", "override", "decided_by", "created_at")


class Wanted(Shown):
    """A dot is `discipline` and perhaps `power`; a Devotion, rite or formula is `power` alone."""

    discipline = OptionalSlug()
    power = OptionalSlug()
    trait = s.CharField(
        required=False,
        max_length=100,
        help_text="Anything else: `attribute:wits`, `skill:brawl`, `potency`, `merit:haven`.",
    )
    name = s.CharField(
        required=False, max_length=80, help_text="Of a trait, with any label: “Contacts (Police)”."
    )
    level = s.IntegerField(
        required=False, min_value=1, max_value=5, help_text="Of a ritual that is on no list."
    )


def wanted(
    member: Member, discipline: str = "", power: str = "", trait: str = "", **named: Any
) -> Purchase:
    rules = member.rules
    listed = member.rules.powers.get(power)
    if trait and discipline:
        raise ValidationError({"trait": _("Give a Discipline or a trait, but not both.")})
    if not (trait or discipline or power):
        raise ValidationError({"discipline": _("Give a Discipline, a power or a trait.")})
    if listed and listed.kind == "devotion":
        discipline = ""  # it never comes with a dot, so naming a Discipline asks for none
    trait = trait or (f"discipline:{discipline}" if discipline else f"power:{power}")
    return read_purchase(rules, trait, power, **named)


class NewRequest(Wanted, Overrulable):
    character = Ref(Character.objects.visible_to)
    resonance = OptionalSlug()
    teacher = Ref(Character.objects.visible_to, required=False, allow_null=True)


class Request(Serializer):
    """A teacher's player gets `id`, `status`, `character`, `discipline`, `teacher`, `consented`."""

    id = s.UUIDField()
    status = s.ChoiceField(models.Request.Status.values)
    character = s.UUIDField()
    discipline = s.CharField(allow_null=True)
    teacher = s.UUIDField(allow_null=True)
    consented = s.BooleanField()
    trait = s.CharField(required=False)
    power = s.CharField(required=False, allow_null=True)
    label = s.CharField(required=False)  # type: ignore[assignment]
    rating = s.IntegerField(required=False)
    cost = Xp(required=False)
    actions = s.IntegerField(required=False)
    resonance = s.CharField(required=False, allow_null=True)
    period = s.UUIDField(required=False, allow_null=True)
    drink = s.UUIDField(required=False, allow_null=True)
    entry = s.UUIDField(required=False, allow_null=True)
    reason = s.CharField(required=False, allow_blank=True)
    overruled = s.ListField(child=s.CharField(), required=False)
    override = s.CharField(required=False, allow_blank=True)
    decided_by = s.CharField(required=False, allow_null=True)
    created_at = s.DateTimeField(required=False)
    flags = Refusal(many=True, required=False, help_text="For the approver, while it waits.")

    def to_representation(self, x: models.Request) -> dict[str, Any]:
        member = self.member
        purchase = x.purchase
        facts: dict[str, Any] = {
            "id": x.id,
            "status": x.status,
            "character": x.character_id,
            "discipline": purchase.slug if purchase.kind == "discipline" else None,
            "teacher": x.teacher_id if x.teacher and x.teacher.is_visible_to(member) else None,
            "consented": bool(x.consented_by_id),
        }
        if x.is_open_to(member):
            facts |= {name: getattr(x, name) for name in AS_STORED}
            facts |= {name: getattr(x, f"{name}_id") for name in ("period", "drink", "entry")}
            facts |= {
                "power": purchase.slug if purchase.kind == "power" else x.power or None,
                "label": x.label(member.rules),
                "flags": x.flags(member.rules),
                "rating": x.terms.rating,
                "cost": x.terms.cost,
                "resonance": x.resonance or None,
            }
        return {k: v for k, v in super().to_representation(facts).items() if k in facts}


class RequestQuery(Serializer):
    character = s.UUIDField(required=False)
    status = s.ChoiceField(models.Request.Status.values, required=False)


class Why(Overrulable):
    reason = Reason(required=False)


class Ids(Serializer):
    requests = s.ListField(child=s.UUIDField(), max_length=100)


class Outcome(Serializer):
    id = s.UUIDField()
    why = s.CharField()


class Outcomes(Serializer):
    approved = s.ListField(child=s.UUIDField())
    left = Outcome(many=True)


class Learning(ChronicleViewSet):
    """Requests for dots, and for everything else that XP buys."""

    list = lists(Request, query=RequestQuery)
    retrieve = retrieves(Request)

    def get_queryset(self) -> QuerySet[models.Request]:
        known = models.Request.objects.known_to(self.member)
        return with_names_of(known.select_related("character", "decided_by__user"), "teacher")

    @route(NewRequest, Request, status=201)
    def create(self, character: Character, **fields: Any) -> models.Request:
        keys = fields.keys() & {"resonance", "teacher", "override", "shown"}
        means = {key: fields.pop(key) for key in keys}
        return learning.log_learning(self.member, character, wanted(self.member, **fields), **means)

    @extra_route("get", gives=Refusal, many=True, role=Role.STORYTELLER)
    def obstacles(self) -> Sequence[refusals.Refusal]:
        """What would refuse the caller's approval just now."""
        return cases(self.member, [self.get_object()])[0].obstacles

    @extra_route("post", Overrulable, Request, role=Role.STORYTELLER)
    def approve(self, **fields: Any) -> models.Request:
        return learning.approve_learning(self.member, self.get_object(), **fields)

    @extra_route("post", Ids, Outcomes, role=Role.STORYTELLER, detail=False, path="approve-many")
    def approve_many(self, requests: Any) -> dict[str, Any]:
        """Approves those that can be and have no flag, and says why the others were left."""
        outcomes = {x.id: why for x, why in learning.approve_many(self.member, requests).items()}
        outcomes = dict.fromkeys(requests, _("Not found.")) | outcomes
        return {
            "approved": [id for id, why in outcomes.items() if not why],
            "left": [{"id": id, "why": why} for id, why in outcomes.items() if why],
        }

    @extra_route("post", Why, Request, role=Role.STORYTELLER)
    def reject(self, reason: str = "", override: str = "") -> models.Request:
        reason = reason or _("No reason was given.")
        return learning.reject_learning(self.member, self.get_object(), reason, override)

    @extra_route("post", Why, Request, role=Role.STORYTELLER)
    def undo(self, reason: str = "", override: str = "") -> models.Request:
        reason = reason or _("No reason was given.")
        return learning.undo_learning(self.member, self.get_object(), reason, override)

    @extra_route("post", gives=Request)
    def withdraw(self) -> models.Request:
        return learning.withdraw_learning(self.member, self.get_object())

    @extra_route("post", Overrulable, Request)
    def consent(self, **fields: Any) -> models.Request:
        return lessons.consent_to_teach(self.member, self.get_object(), **fields)

    @extra_route("post", gives=Request)
    def decline(self) -> models.Request:
        """The teacher's no, which rejects the request."""
        return lessons.decline_to_teach(self.member, self.get_object())

    @extra_route("post", gives=Request, path="withdraw-consent")
    def withdraw_consent(self) -> models.Request:
        """The teacher's change of mind before approval, which rejects the request."""
        return lessons.withdraw_consent(self.member, self.get_object())
