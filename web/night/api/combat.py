from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from characters.models import Character
from chronicles.models import Permission
from conflicts.models import Scene
from conflicts.queries import board, sight
from conflicts.queries.board import Fight
from conflicts.services import combat
from conflicts.services.scenes import MAX_PRESENT
from rulebook.play.combat import HIGHEST, LOWEST
from web.common.api import extra_route, route
from web.common.serializers import Ref, Serializer, Shown, Summary
from web.night.api.base import NightViewSet


class Fighter(Serializer):
    character = Ref(Character.objects.open_to)
    initiative = s.IntegerField(
        required=False, min_value=LOWEST, max_value=HIGHEST, help_text="By default, the sheet’s."
    )


class Order(Serializer):
    order = Fighter(many=True, max_length=MAX_PRESENT)  # type: ignore[call-arg]

    def validate_order(self, fighters: list[dict[str, Any]]) -> combat.Order:
        order = {x["character"]: x.get("initiative") for x in fighters}
        if len(order) < len(fighters):
            raise s.ValidationError(_("Name each character once."))
        return order


class Place(Serializer):
    character = s.UUIDField()
    initiative = s.IntegerField()


class Combat(Serializer):
    turn = s.IntegerField()
    count = s.IntegerField()
    acting = s.ListField(child=s.UUIDField(), help_text="Those on this count, in order.")
    order = Place(many=True)
    shown = Summary(required=False)

    kept_from_players = ("shown",)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        order = [{"character": x.pk, "initiative": count} for count, x in instance.order]
        facts = {"order": order, "acting": [x.pk for x in instance.acting]}
        return super().to_representation(vars(instance.now) | facts | {"shown": instance.lines})


class CombatRoutes(NightViewSet):
    def get_queryset(self) -> QuerySet[Scene]:
        return Scene.objects.visible_to(self.member)

    def _fight(self, scene: Scene) -> board.Fight:
        if fight := board.fight(self.member, scene, sight.present_in(self.member, scene)):
            return fight
        raise Http404

    def _after(self, change: Callable[..., Any], *args: Any, **options: Any) -> Fight:
        changed = change(self.member, self.named(Scene), *args, **options)
        return self._fight(changed.scene)

    @extra_route("get", gives=Combat, path="combat", name="combat")
    def combat_state(self) -> Fight:
        return self._fight(self.get_object())

    @combat_state.mapping.post
    @route(Order, Combat, role=Permission.RUN_SCENES)
    def set_order(self, order: combat.Order) -> Fight:
        """Starts a combat, or gives a running one a new order. Those left out drop out."""
        return self._after(combat.set_order, order)

    @extra_route("post", Order, Combat, role=Permission.RUN_SCENES, path="combat/join")
    def join_combat(self, order: combat.Order) -> Fight:
        """Adds latecomers, and leaves the others where they are."""
        return self._after(combat.set_order, order, keep_others=True)

    @extra_route("post", Shown, Combat, role=Permission.RUN_SCENES, path="combat/advance")
    def advance(self, shown: str | None = None) -> Fight:
        return self._after(combat.advance, shown)

    @extra_route("post", Shown, Combat, role=Permission.RUN_SCENES, path="combat/back")
    def go_back(self, shown: str | None = None) -> Fight:
        return self._after(combat.go_back, shown)

    @extra_route("post", role=Permission.RUN_SCENES, path="combat/end")
    def end_combat(self) -> None:
        combat.end_combat(self.member, self.named(Scene))
