from typing import Any
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from rest_framework import serializers as s

from characters.models import Character
from chronicles.core.services import enforce
from chronicles.models import Member, Permission
from conflicts import models
from conflicts.queries import lineup
from conflicts.services import clashes
from rulebook.play.challenges import THROWS
from rulebook.play.clash import MAX_CONTESTANTS
from web.common.api import extra_route, retrieves, route
from web.common.serializers import Dated, Overrulable, Ref, Serializer
from web.night.api import serializers
from web.night.api.base import NightViewSet


class Side(Serializer):
    character = Ref(Character.objects.open_to)
    power = s.CharField(required=False, max_length=80)
    basis = serializers.Basis(required=False)
    effect = Ref(
        models.Effect.objects.visible_to,
        required=False,
        help_text="An effect of theirs, in place of a power.",
    )
    name = s.CharField(required=False, max_length=80, help_text="Of a power given by `basis`.")
    duration = serializers.duration()
    present = s.BooleanField(default=True)
    aware = s.BooleanField(default=False)
    willpower = s.BooleanField(required=False)
    modifier = serializers.modifier()

    def validate(self, attrs: dict[str, Any]) -> lineup.Side:
        return lineup.Side(**attrs)


class Score(Serializer):
    character = s.UUIDField()
    successes = serializers.successes()


class Settlement(Overrulable):
    """With none of `successes`, `throw` and `winner`, the server rolls or throws."""

    successes = s.ListField(
        child=Score(), required=False, help_text="One round of real dice. A tie waits for more."
    )
    throw = s.ChoiceField(
        THROWS,
        required=False,
        help_text="Under house `clash_by`: of the first who is still in, against the next.",
    )
    winner = Ref(Character.objects.open_to, required=False, help_text="Decided at the table.")

    def validate_successes(self, scores: list[dict[str, Any]]) -> dict[UUID, int]:
        return {score["character"]: score["successes"] for score in scores}


class NewClash(Settlement, Dated):
    contestants = Side(many=True, max_length=MAX_CONTESTANTS)  # type: ignore[call-arg]
    scene = Ref(
        models.Scene.objects.visible_to,
        required=False,
        allow_null=True,
        help_text="By default, the open scene that the contestants share.",
    )
    wait = s.BooleanField(required=False, help_text="For players’ Willpower, or for real dice.")


class SideChange(Overrulable):
    character = Ref(Character.objects.open_to)
    willpower = s.BooleanField(required=False)
    present = s.BooleanField(required=False, help_text="For storytellers, as are the next two.")
    aware = s.BooleanField(required=False)
    duration = serializers.duration()


class Bout(Serializer):
    throw = s.ChoiceField(THROWS)
    won = s.BooleanField()


class Contestant(serializers.Pooled):
    character = s.UUIDField(source="character_id")
    power = s.CharField()
    name = s.CharField()
    duration = s.CharField()
    present = s.BooleanField()
    aware = s.BooleanField()
    willpower = s.BooleanField(source="spends_willpower")
    thrown = s.BooleanField(help_text="By hand, in place of dice.")
    bouts = Bout(many=True, source="results")


class Favourite(Contestant):
    chance = s.FloatField(allow_null=True, help_text="Null past 8 contestants.")


class Preview(Serializer):
    contestants = Favourite(many=True)


class Throw(serializers.Thrown):
    character = s.UUIDField()


class Clash(Serializer):
    """A player gets their own side alone, and `winner` only if it is theirs."""

    id = s.UUIDField()
    status = s.ChoiceField(models.Clash.Status.values)
    scene = s.UUIDField(allow_null=True)
    noticed = s.BooleanField(help_text="Offered because two powers met.")
    contestants = Contestant(many=True)
    rounds = s.ListField(child=Throw(many=True))
    winner = s.UUIDField(allow_null=True)
    created_at = s.DateTimeField()

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(_facts(self.member, instance))


def _facts(member: Member, clash: models.Clash) -> dict[str, Any]:
    sides = getattr(clash, "sides", None) or list(
        models.Contestant.objects.visible_to(member).filter(clash=clash)
    )
    rounds = [
        [{"character": x.character_id, **x.rolls[n]._asdict()} for x in sides if len(x.throws) > n]
        for n in range(max(len(x.throws) for x in sides))
    ]
    return {
        **{name: getattr(clash, name) for name in ("id", "status", "noticed", "created_at")},
        "scene": clash.scene_id if member.runs_scenes else None,
        "contestants": sides,
        "rounds": rounds,
        "winner": next((x.character_id for x in sides if x.character_id == clash.winner_id), None),
    }


class ClashQuery(Serializer):
    status = s.ChoiceField(models.Clash.Status.values, required=False)


class Clashes(NightViewSet):
    retrieve = retrieves(Clash)

    def get_queryset(self) -> QuerySet[models.Clash]:
        return models.Clash.objects.visible_to(self.member)

    @route(gives=Clash, many=True, query=ClashQuery)
    def list(self, **filters: Any) -> QuerySet[models.Clash]:
        found = models.Clash.objects.visible_to(self.member).filter(**filters)
        sides = models.Contestant.objects.visible_to(self.member)
        return found.prefetch_related(Prefetch("contestants", sides, "sides"))

    @route(NewClash, Clash, status=201, role=Permission.RUN_SCENES)
    def create(self, contestants: Any, **options: Any) -> models.Clash:
        return clashes.call_clash(self.member, contestants, **options)

    @extra_route("post", NewClash, Preview, role=Permission.RUN_SCENES, detail=False)
    def preview(self, contestants: Any, override: str = "", **ignored: Any) -> dict[str, Any]:
        """Pools and exact chances. Nothing is spent or stored."""
        found = lineup.line_up(self.member.rules, contestants)
        enforce(self.member, lineup.refusals(self.member.rules, found), override)
        return {"contestants": lineup.with_chances(self.member.rules, found)}

    @extra_route("post", Settlement, Clash, role=Permission.RUN_SCENES)
    def settle(self, **options: Any) -> models.Clash:
        return clashes.settle_clash(self.member, self.get_object(), **options)

    @extra_route("post", SideChange, Clash)
    def side(self, **changes: Any) -> models.Clash:
        """Changes one contestant before the roll. A player answers about Willpower here."""
        return clashes.change_side(self.member, self.get_object(), **changes)

    @extra_route("post", gives=Clash, role=Permission.RUN_SCENES)
    def dismiss(self) -> models.Clash:
        return clashes.dismiss_clash(self.member, self.get_object())
