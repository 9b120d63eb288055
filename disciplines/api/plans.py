from typing import Any

from rest_framework import serializers as s

from characters.models import Character
from chronicles.services.catalogue import listing_or_404
from chronicles.web.api import ChronicleViewSet, Shape, Xp, route
from disciplines.api.downtime import ForCharacter
from disciplines.prospects import Prospects
from rulebook.planner import plan


class Refusal(Shape):
    code = s.CharField()
    message = s.CharField()


class Goal(ForCharacter):
    power = s.CharField(max_length=80)


class Step(Shape):
    """`trait`, `power` and `resonance` are what `learning/` takes."""

    trait = s.CharField(source="purchase.trait")
    power = s.CharField(source="purchase.power", allow_blank=True)
    any_pick = s.BooleanField(help_text="Only the dot matters, and the power is a suggestion.")
    rating = s.IntegerField(source="terms.rating")
    cost = Xp(source="terms.cost")
    actions = s.IntegerField(source="terms.actions")
    resonance = s.CharField(source="terms.resonance", allow_blank=True)
    drink = s.BooleanField(source="terms.drink")
    teacher = s.BooleanField(source="terms.teacher")


class Plan(Shape):
    steps = Step(many=True)
    cost = Xp()
    actions = s.IntegerField()
    periods = s.IntegerField(allow_null=True)
    refusals = Refusal(many=True, help_text="Why there is no way, or the first step must wait.")


class Plans(ChronicleViewSet):
    @route(gives=Plan, query=Goal)
    def cheapest(self, character: Character, power: str) -> Any:
        """The cheapest legal way to a power, after the requests that are waiting."""
        rules, prospects = self.member.rules, Prospects(self.member.rules, character)
        goal = rules.powers[listing_or_404(self.member, "powers", power).slug]
        found = plan(rules, prospects.sheet, goal)
        return {
            **{name: getattr(found, name) for name in ("steps", "cost", "actions")},
            "periods": found.periods(rules.house.actions),
            "refusals": found.refusals or prospects.lacks(found.steps[0].purchase),
        }
