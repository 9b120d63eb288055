from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.models import Character
from characters.queries.linked import with_names_of
from conflicts.services.drinks import confirm_drink, log_drink
from disciplines import models
from disciplines.queries.evidence import known_drinks
from disciplines.services import drinks
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Batched, Overrulable, Ref, Serializer
from web.sheets.api.serializers import OptionalSlug


class DrinkAnswer(Overrulable):
    failed = s.BooleanField(
        required=False,
        allow_null=True,
        help_text="The donor’s Rouse check, for a drink at a game. If absent, the server throws.",
    )


class NewDrink(DrinkAnswer):
    drinker = Ref(Character.objects.visible_to)
    donor = Ref(Character.objects.visible_to)
    discipline = OptionalSlug()
    secret = s.BooleanField(required=False, help_text="Stolen: for storytellers alone to confirm.")
    at_game = s.BooleanField(
        required=False, allow_null=True, help_text="By default, whether the two share a scene."
    )


class Drink(Batched):
    id = s.UUIDField()
    drinker = s.UUIDField(source="drinker_id")
    donor = s.UUIDField(allow_null=True, help_text="Null if the caller may not know of them.")
    discipline = s.CharField(allow_null=True)
    secret = s.BooleanField()
    at_game = s.BooleanField(help_text="So it costs its donor a Rouse check.")
    status = s.ChoiceField(models.Drink.Status.values)
    bond = s.IntegerField(allow_null=True, help_text="Drinks from this donor. Null to the donor.")
    unused = s.BooleanField(help_text="Ready for a dot.")
    created_at = s.DateTimeField()

    def facts(self, records: Sequence[Any]) -> dict[Any, dict[str, Any]]:
        return {
            x.drink.pk: vars(x.drink)
            | {"bond": x.bond, "unused": x.unused, "discipline": x.drink.discipline or None}
            | {"donor": x.drink.donor_id if x.drink.donor.is_visible_to(self.member) else None}
            for x in known_drinks(self.member, records)
        }


class DrinkQuery(Serializer):
    drinker = s.UUIDField(required=False)
    status = s.ChoiceField(models.Drink.Status.values, required=False)


class Drinks(ChronicleViewSet):
    list = lists(Drink, query=DrinkQuery)
    retrieve = retrieves(Drink)

    def get_queryset(self) -> QuerySet[models.Drink]:
        return with_names_of(models.Drink.objects.visible_to(self.member), "drinker", "donor")

    @route(NewDrink, Drink, status=201)
    def create(self, **fields: Any) -> models.Drink:
        """A storyteller's is confirmed at once, unless they play the drinker."""
        return log_drink(self.member, **fields)

    @extra_route("post", DrinkAnswer, Drink)
    def confirm(self, **fields: Any) -> models.Drink:
        return confirm_drink(self.member, self.get_object(), **fields)

    @extra_route("post", gives=Drink)
    def decline(self) -> models.Drink:
        return drinks.decline_drink(self.member, self.get_object())

    @extra_route("post", gives=Drink)
    def withdraw(self) -> models.Drink:
        return drinks.withdraw_drink(self.member, self.get_object())
