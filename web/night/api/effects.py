import re
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from rest_framework import serializers as s

from characters.models import Character
from chronicles.models import Permission
from conflicts import models
from conflicts.models.effects import EndReason
from conflicts.queries import following, sight
from conflicts.queries.wording import MARK_NAMES, NATURE_NAMES
from conflicts.services import effects
from conflicts.services.following import follow_scene
from rulebook.core.words import answers
from rulebook.play.durations import ENDINGS
from rulebook.play.using import MAX_WORDS
from story.services.memories import write_belief
from web.common.api import extra_route, retrieves, route
from web.common.serializers import Moment, Overrulable, Ref, Serializer
from web.night.api import serializers
from web.night.api.base import NightViewSet


def words() -> s.CharField:
    help_text = "A command, a trigger or a planted memory, for whoever knows of the effect."
    return s.CharField(required=False, allow_blank=True, max_length=MAX_WORDS, help_text=help_text)


class Effect(Serializer):
    id = s.UUIDField()
    power = s.CharField()
    name = s.CharField()
    user = s.UUIDField(allow_null=True, help_text="Null where the caller may not know who.")
    target = s.UUIDField(allow_null=True, help_text="The user, for a power with no target.")
    duration = s.CharField()
    began_at = s.DateTimeField()
    ends_on = s.ChoiceField(ENDINGS)
    ends_at = s.DateTimeField(allow_null=True, help_text="Dawn is a time on the clock too.")
    ends_turn = s.IntegerField(allow_null=True)
    ends_count = s.IntegerField(allow_null=True)
    ended_at = s.DateTimeField(allow_null=True)
    ended_on = s.ChoiceField(EndReason.values, allow_null=True, help_text="What did end it.")
    revealed = s.BooleanField(help_text="Whether the target knows of it.")
    transformative = s.BooleanField()
    obscuring = s.BooleanField()
    out_of_body = s.BooleanField()
    far_sight = s.BooleanField(help_text="Its user perceives a second place.")
    body_location = s.CharField(allow_blank=True)
    words = s.CharField(allow_blank=True, help_text="Its command, trigger or planted memory.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        member = self.member
        effect = sight.with_known_end(self.member, instance)
        user = sight.known_user(member, effect)
        target = sight.known(member, effect.target)
        facts = {
            "user": user and user.pk,
            "target": target and target.pk,
            "words": effect.words_for(member),
            "ended_at": effect.over_at,
            "ended_on": sight.known_ending(member, effect),
            "body_location": effect.body_location if effect.user.is_open_to(member) else "",
        }
        return super().to_representation(vars(effect) | facts)


class NewEffect(Overrulable):
    target = Ref(Character.objects.open_to)
    user = Ref(
        Character.objects.open_to,
        required=False,
        help_text="By default, the target, who is not told.",
    )
    power = s.CharField(required=False, max_length=80)
    name = s.CharField(required=False, max_length=80, help_text="In place of `power`.")
    duration = serializers.duration()
    marks = s.ListField(child=s.ChoiceField(list(MARK_NAMES)), required=False, max_length=9)
    natures = s.ListField(
        child=s.ChoiceField(list(NATURE_NAMES)),
        required=False,
        max_length=9,
        help_text="These decide what it clashes with.",
    )
    basis = serializers.Basis(required=False)
    scene = Ref(models.Scene.objects.visible_to, required=False, allow_null=True)
    at = Moment(required=False)
    body_location = s.CharField(required=False, allow_blank=True, max_length=200)
    words = words()
    revealed = s.BooleanField(required=False)


class QueryMoment(Moment):
    def to_internal_value(self, value: Any) -> Any:
        # In a query string, an offset's plus that was not escaped arrives as a space.
        return super().to_internal_value(re.sub(r"(:[\d.]+) (?=[\d:]+$)", r"\1+", value))


class EffectQuery(Serializer):
    at = QueryMoment(required=False, help_text="Those in force then. By default, now.")
    q = s.CharField(required=False, allow_blank=True, help_text="Words in the power’s name.")
    target = Ref(Character.objects.open_to, required=False)
    user = Ref(Character.objects.open_to, required=False)


class Follow(Serializer):
    code = s.CharField(max_length=20, allow_blank=True, help_text="The scene’s. Empty to stop.")


class Perceived(Serializer):
    id = s.UUIDField()
    name = s.CharField()
    initiative = s.IntegerField(allow_null=True)


class FollowedScene(Serializer):
    name = s.CharField()
    characters = Perceived(many=True)
    turn = s.IntegerField(allow_null=True, help_text="Of its combat, as is `count`.")
    count = s.IntegerField(allow_null=True)

    def to_representation(self, instance: following.Followed) -> dict[str, Any]:
        fight = instance.fight
        counts = {x.pk: count for count, x in fight.order} if fight else {}
        characters = [
            {"id": x.pk, "name": x.name, "initiative": counts.get(x.pk)} for x in instance.present
        ]
        facts = {"name": instance.scene.name, "characters": characters}
        return super().to_representation(facts | (vars(fight.now) if fight else {}))


class Effects(NightViewSet):
    retrieve = retrieves(Effect)

    def get_queryset(self) -> QuerySet[models.Effect]:
        return models.Effect.objects.visible_to(self.member)

    @route(gives=Effect, many=True, query=EffectQuery)
    def list(
        self, at: datetime | None = None, q: str = "", **parties: Character
    ) -> QuerySet[models.Effect]:
        found = models.Effect.objects.known_to(self.member, at).filter(**parties)
        if not q:
            return found.select_related("user", "target")
        # By the records' own names, since a belief may have replaced the stored one.
        named = [x.pk for x in found if answers(x.name, q)]
        return found.filter(pk__in=named).select_related("user", "target")

    @route(NewEffect, Effect, status=201, role=Permission.RUN_SCENES)
    def create(self, **fields: Any) -> models.Effect:
        """By hand, with no cost and no roll."""
        return effects.add_effect(self.member, **fields)

    @extra_route("post", gives=Effect)
    def end(self) -> models.Effect:
        return effects.end_effect(self.member, self.named(models.Effect))

    @extra_route("post", gives=Effect)
    def reveal(self) -> models.Effect:
        """Tells the target."""
        return effects.reveal_effect(self.member, self.named(models.Effect))

    @extra_route("post", role=Permission.RUN_SCENES)
    def believe(self) -> None:
        """Of one that alters memory: its target believes its words, and knows nothing of it."""
        write_belief(self.member, self.named(models.Effect))

    @extra_route("post", Follow, Effect)
    def follow(self, code: str) -> models.Effect:
        """Its user follows a second scene, read-only, for as long as it lasts."""
        return follow_scene(self.member, self.get_object(), code)

    @extra_route("get", gives=FollowedScene)
    def followed(self) -> following.Followed:
        """That scene, as somebody who stood there would know it. 404 if there is none."""
        if found := following.followed(self.member, self.get_object()):
            return found
        raise Http404
