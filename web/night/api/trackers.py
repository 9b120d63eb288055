from collections.abc import Callable
from typing import Any

from rest_framework import serializers as s

from characters.models import Character
from characters.queries import ledger
from chronicles.core.services import locked
from chronicles.models import Role
from conflicts.queries.states import health_boxes
from conflicts.services import beast, dodging, trackers
from rulebook.play.challenges import THROWS
from web.common.api import extra_route
from web.common.serializers import Dated, Overrulable, Serializer
from web.night.api.base import NightViewSet
from web.sheets.api import serializers


class Damage(Overrulable, Dated):
    amount = s.IntegerField(min_value=1, max_value=100)
    kind = s.CharField(max_length=20, help_text="`normal`, `bashing`, `lethal` or `aggravated`.")


class RouseCheck(Overrulable):
    failed = s.BooleanField(
        required=False,
        allow_null=True,
        help_text="As thrown by hand. Without it, Seneschal throws.",
    )


class Tally(Serializer):
    throw = s.ChoiceField(THROWS)


class Feeding(Overrulable):
    amount = s.IntegerField(min_value=1, max_value=75, help_text="Hunger slaked, or Vitae taken.")
    resonance = s.CharField(required=False, allow_blank=True, max_length=20)
    killed = s.BooleanField(required=False, help_text="Only then does Hunger pass its floor.")


class Remorse(Overrulable):
    passed = s.BooleanField()


class Trackers(NightViewSet):
    def _after(self, change: Callable[..., object], **fields: Any) -> dict[str, Any]:
        with locked(self.member):
            change(self.member, self.named(Character), **fields)
            character = self.find(Character.objects.open_to(self.member))
            boxes = health_boxes(self.member, [character])[character.pk]
            return serializers.facts(self.member, character, ledger.balance(character), boxes)

    @extra_route("post", Damage, serializers.Character)
    def damage(self, **fields: Any) -> dict[str, Any]:
        """Torpor or unconsciousness follows by itself. Death never does."""
        return self._after(trackers.wound, **fields)

    @extra_route("post", RouseCheck, serializers.Character)
    def rouse(self, **fields: Any) -> dict[str, Any]:
        return self._after(beast.rouse, **fields)

    @extra_route("post", RouseCheck, serializers.Character)
    def mend(self, **fields: Any) -> dict[str, Any]:
        """For one Rouse check, or one Vitae. 409 if no wound mends that way."""
        return self._after(beast.mend, **fields)

    @extra_route("post", Remorse, serializers.Character, role=Role.STORYTELLER)
    def remorse(self, **fields: Any) -> dict[str, Any]:
        """Clears her Stains. A failure also costs one Humanity."""
        return self._after(beast.record_remorse, **fields)

    @extra_route("post", RouseCheck, serializers.Character)
    def surge(self, **fields: Any) -> dict[str, Any]:
        """For one Rouse check, the `blood-surge` Condition, which adds to her next pool."""
        return self._after(beast.surge, **fields)

    @extra_route("post", Overrulable, serializers.Character)
    def dodge(self, **fields: Any) -> dict[str, Any]:
        """In `requiem`, the `dodging` Condition for the rest of the turn. 409 outside a combat."""
        return self._after(dodging.dodge, **fields)

    @extra_route("post", Tally, serializers.Character)
    def tally(self, **fields: Any) -> dict[str, Any]:
        """One throw for the Rouse checks that are tallied. 409 if there are none."""
        return self._after(beast.throw_tally, **fields)

    @extra_route("post", Feeding, serializers.Character)
    def feed(self, **fields: Any) -> dict[str, Any]:
        return self._after(beast.feed, **fields)

    @extra_route("post", Overrulable, serializers.Character, role=Role.STORYTELLER)
    def beat(self, **fields: Any) -> dict[str, Any]:
        """Awards a fifth of an Experience, in `requiem`."""
        return self._after(beast.award_beat, **fields)
