from collections.abc import Sequence
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from characters.models import Character
from chronicles.core.web.api import ChronicleViewSet, route
from conflicts.api import serializers
from conflicts.queries import phone
from rulebook.play import durations
from rulebook.rulesets import describe


class UsablePower(serializers.Pooled):
    slug = s.CharField()
    name = s.CharField()
    cost = s.CharField(help_text="In words.")
    rouse_checks = s.IntegerField()
    vitae = s.ListField(child=s.IntegerField(), help_text="[least, most]")
    willpower = s.ListField(child=s.IntegerField(), help_text="[least, most]")
    duration = s.CharField()


class UsablePowers(ChronicleViewSet):
    @route(gives=UsablePower, many=True)
    def list(self) -> Sequence[dict[str, Any]]:
        """The powers that a character has, each with their pool and its cost."""
        rules, allowed = self.member.rules, Character.objects.open_to(self.member)
        character = get_object_or_404(allowed, pk=self.kwargs["character_id"])
        return [
            dict(power)
            | serializers.pool_facts(pool)
            | {"cost": describe.cost(power), "duration": durations.of(rules, power)}
            for power, pool in phone.powers(rules, character)
        ]
