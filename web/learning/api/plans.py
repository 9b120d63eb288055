from collections.abc import Sequence
from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from characters.models import Character
from disciplines.queries import offers
from disciplines.queries.buyer import Buyer, read_purchase
from rulebook.learning.planner import plan_trait
from web.common.api import ChronicleViewSet, route
from web.common.serializers import Serializer, Summary, Xp
from web.downtime.api.periods import ForCharacter


class Refusal(Serializer):
    code = s.CharField()
    message = s.CharField()


class Goal(ForCharacter):
    power = s.CharField(max_length=80, required=False)
    trait = s.CharField(max_length=80, required=False, help_text="A listed one, in its place.")
    dots = s.IntegerField(required=False, min_value=1, max_value=5, help_text="Of that trait.")

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if ("power" in data) == ("trait" in data):
            raise s.ValidationError({"power": "Give a power or a trait."})
        return data


class Priced(Serializer):
    trait = s.CharField(source="purchase.trait")
    rating = s.IntegerField(source="terms.rating")
    cost = Xp(source="terms.cost")
    actions = s.IntegerField(source="terms.actions")
    resonance = s.CharField(source="terms.resonance", allow_blank=True)
    drink = s.BooleanField(source="terms.drink")
    teacher = s.BooleanField(source="terms.teacher")


class Step(Priced):
    """`trait`, `power` and `resonance` are what `learning/` takes."""

    power = s.CharField(source="purchase.power", allow_blank=True)
    any_pick = s.BooleanField(help_text="Only the dot matters, and the power is a suggestion.")


class Plan(Serializer):
    steps = Step(many=True)
    cost = Xp()
    actions = s.IntegerField()
    periods = s.IntegerField(allow_null=True)
    refusals = Refusal(many=True, help_text="Why there is no way, or the first step must wait.")


class OfferQuery(ForCharacter):
    kind = s.ChoiceField(["discipline", *offers.KINDS], default="discipline")
    q = s.CharField(required=False, allow_blank=True, help_text="Words in a trait’s name.")


class Offer(Priced):
    name = s.CharField()
    shown = Summary(source="summary")
    refusals = Refusal(many=True)
    flags = Refusal(many=True)


class Offers(ChronicleViewSet):
    @route(gives=Offer, many=True, query=OfferQuery)
    def list(self, character: Character, kind: str, q: str = "") -> Sequence[offers.Offer]:
        """What a character could buy next, with its price."""
        buyer = Buyer(self.member.rules, character)
        if kind == "discipline":
            return offers.dot_offers(buyer)
        return offers.trait_offers(buyer, kind, q)


class Plans(ChronicleViewSet):
    @route(gives=Plan, query=Goal)
    def cheapest(
        self, character: Character, power: str = "", trait: str = "", dots: int = 0
    ) -> dict[str, Any]:
        """The cheapest legal way to a power or a trait, after the requests that are waiting."""
        rules = self.member.rules
        buyer = Buyer(self.member.rules, character)
        if not (power in rules.powers or rules.traits.entry(trait)):
            raise Http404
        wanted = read_purchase(rules, trait or f"power:{power}")
        found = plan_trait(rules, buyer.sheet, wanted.trait, dots)
        return {
            **{name: getattr(found, name) for name in ("steps", "cost", "actions")},
            "periods": found.periods(rules.house.actions),
            "refusals": found.refusals or buyer.lacks(found.steps[0].purchase),
        }
