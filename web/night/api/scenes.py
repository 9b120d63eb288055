from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from characters.models import Character
from chronicles.models import Permission, Role
from conflicts import models
from conflicts.queries import board, sight
from conflicts.queries.loading import snapshot_of
from conflicts.queries.narrating import may_bring_in, narrators_in
from conflicts.services import combat, narrators, scenes
from web.common.api import ChronicleViewSet, M, extra_route, retrieves, route
from web.common.serializers import Batched, Ref, Serializer
from web.night.api.base import NightViewSet
from web.night.api.combat import Combat, CombatRoutes
from web.night.api.effects import Effect
from web.sheets.api import serializers as sheets


class Arrivals(Serializer):
    characters = s.ListField(child=Ref(may_bring_in), max_length=scenes.MAX_PRESENT)


class NewScene(Serializer):
    name = s.CharField(max_length=120)
    characters = s.ListField(child=Ref(may_bring_in), max_length=scenes.MAX_PRESENT, required=False)


class SceneChange(Serializer):
    narrators = s.ListField(
        child=s.UUIDField(),
        max_length=narrators.MAX_NARRATORS,
        help_text="Members with the narrator's duty. They replace those whom it has.",
    )


class Scene(Batched):
    id = s.UUIDField()
    name = s.CharField()
    code = s.CharField(help_text="What a player joins with.")
    characters = s.ListField(child=s.UUIDField(), help_text="Those whom the caller can perceive.")
    narrators = s.ListField(child=s.UUIDField(), help_text="Empty for those who only play in it.")
    combat = Combat(allow_null=True)
    created_at = s.DateTimeField()
    ended_at = s.DateTimeField(allow_null=True)

    def facts(self, records: Sequence[Any]) -> dict[Any, dict[str, Any]]:
        here = sight.present_in_each(self.member, records)
        fights = board.fights(self.member, here)
        running = narrators_in(self.member, records)
        return {
            x.pk: {
                **vars(x),
                "characters": [y.pk for y in here[x.pk]],
                "narrators": [y.pk for y in running[x.pk]],
                "combat": fights.get(x.pk),
            }
            for x in records
        }


class Person(Serializer):
    character = s.UUIDField(source="character.pk")
    name = s.CharField(source="character.name")
    mortal = s.BooleanField(help_text="Counts as mortal, for powers that do more to mortals.")
    trackers = s.SerializerMethodField()
    conditions = s.SerializerMethodField()
    effects = Effect(many=True)
    obscured = s.BooleanField()
    transformed = s.BooleanField()
    journey = Effect(allow_null=True, help_text="The effect that has them out of their body.")
    seen_by = s.ListField(child=s.CharField(), help_text="The names of those who see them anyway.")

    def get_trackers(self, person: board.Person) -> dict[str, int]:
        return {tracker.slug: level for tracker, level in person.levels.items()}

    def get_conditions(self, person: board.Person) -> list[str]:
        return [condition.slug for condition in person.conditions]


class Somebody(Serializer):
    character = Ref(Character.objects.open_to)


class SceneCode(Somebody):
    code = s.CharField(max_length=20)


class Mortal(Serializer):
    id = s.UUIDField(read_only=True)
    name = s.CharField(required=False, allow_blank=True, max_length=120)


class StockCharacters(Serializer):
    stock = s.CharField(max_length=20, help_text="`thug`, `guard` or `hunter`.")
    number = s.IntegerField(min_value=1, max_value=combat.MAX_STOCK)


class SceneQuery(Serializer):
    open = s.BooleanField(required=False, help_text="Only those that have not ended.")


class Scenes(CombatRoutes):
    retrieve = retrieves(Scene)

    @route(gives=Scene, many=True, query=SceneQuery)
    def list(self, open: bool = False) -> QuerySet[models.Scene]:
        found = models.Scene.objects.visible_to(self.member)
        return found.open() if open else found

    @route(NewScene, Scene, status=201, role=Permission.OPEN_SCENES)
    def create(self, **fields: Any) -> models.Scene:
        return scenes.start_scene(self.member, **fields)

    @route(SceneChange, Scene, role=Role.STORYTELLER)
    def partial_update(self, **fields: Any) -> models.Scene:
        scene: models.Scene = self.get_object()
        return narrators.set_narrators(self.member, scene, **fields) if fields else scene

    @extra_route("post", gives=Scene, role=Permission.RUN_SCENES)
    def end(self) -> models.Scene:
        return scenes.end_scene(self.member, self.named(models.Scene))

    @extra_route("get", gives=Person, many=True, role=Permission.RUN_SCENES)
    def people(self) -> Sequence[board.Person]:
        """Who is here, and in what state."""
        scene = self.get_object()
        snapshot = snapshot_of(self.member, scene)
        return [*board.people_in(snapshot, self.member, snapshot.present_in(scene.pk)).values()]

    @people.mapping.post
    @route(Arrivals, Scene, role=Permission.RUN_SCENES)
    def add_people(self, **fields: Any) -> models.Scene:
        return scenes.add_to_scene(self.member, self.named(models.Scene), **fields)

    @extra_route(
        "get", gives=sheets.Character, many=True, path="sheets", role=Permission.RUN_SCENES
    )
    def ratings(self) -> Sequence[dict[str, Any]]:
        """The ratings and powers of the storyteller characters here, without story or notes."""
        here = Character.objects.open_to(self.member).filter(presences__scene=self.get_object())
        return [
            {"id": x.pk, "name": x.name, **sheets.sheet_facts(self.member.rules, x.sheet)}
            for x in here.order_by("folded_name", "id")
            if x.is_storytellers
        ]

    @extra_route("post", Mortal, Mortal, status=201, role=Permission.RUN_SCENES)
    def mortal(self, name: str = "") -> Character:
        """Makes a throwaway mortal in this scene."""
        return scenes.add_mortal(self.member, self.named(models.Scene), name)

    @extra_route("post", StockCharacters, Scene, role=Permission.RUN_SCENES)
    def stock(self, **fields: Any) -> models.Scene:
        """Makes several throwaway mortals, who join the combat if there is one."""
        scene: models.Scene = self.get_object()
        combat.add_stock(self.member, scene, **fields)
        return scene

    @extra_route("post", Somebody)
    def leave(self, character: Character) -> None:
        scenes.leave_scene(self.member, self.named(models.Scene), character)


class Joining(ChronicleViewSet):
    """A narrator joins a scene as a player."""

    @extra_route("post", SceneCode, Scene, detail=False)
    def join(self, **fields: Any) -> models.Scene:
        return scenes.join_scene(self.member, **fields)


class InScene(NightViewSet):
    """Routes that are offered under a scene, and may also be without one."""

    def scene(self) -> models.Scene | None:
        if "scene_id" not in self.kwargs:
            return None
        visible = models.Scene.objects.visible_to(self.member)
        return get_object_or_404(visible, pk=self.kwargs["scene_id"])

    def within(self, found: QuerySet[M]) -> QuerySet[M]:
        scene = self.scene()
        return found.filter(scene=scene) if scene else found
