from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.api.serializers import OptionalSlug
from characters.models import Character
from chronicles.core.web.api import ChronicleViewSet, Overrulable, Ref, Serializer, action, route
from disciplines import models
from disciplines.queries.evidence import known_drinks
from disciplines.services import drinks


class NewDrink(Overrulable):
    drinker = Ref(Character.objects.visible_to)
    donor = Ref(Character.objects.visible_to)
    discipline = OptionalSlug()
    secret = s.BooleanField(required=False, help_text="Stolen: for storytellers alone to confirm.")


class Drink(Serializer):
    id = s.UUIDField()
    drinker = s.UUIDField(source="drinker_id")
    donor = s.UUIDField(allow_null=True, help_text="Null if the caller may not know of them.")
    discipline = s.CharField(allow_null=True)
    secret = s.BooleanField()
    status = s.ChoiceField(models.Drink.Status.values)
    bond = s.IntegerField(allow_null=True, help_text="Drinks from this donor. Null to the donor.")
    unused = s.BooleanField(help_text="Ready for a dot.")
    created_at = s.DateTimeField()


class DrinkQuery(Serializer):
    drinker = s.UUIDField(required=False)
    status = s.ChoiceField(models.Drink.Status.values, required=False)


class Drinks(ChronicleViewSet):
    def _all(self) -> QuerySet[models.Drink]:
        return models.Drink.objects.visible_to(self.member).select_related("drinker", "donor")

    def _facts(self, found: Iterable[models.Drink]) -> Sequence[dict[str, Any]]:
        return [
            vars(x.drink)
            | {"bond": x.bond, "unused": x.unused, "discipline": x.drink.discipline or None}
            | {"donor": x.drink.donor_id if x.drink.donor.is_visible_to(self.member) else None}
            for x in known_drinks(self.member, found)
        ]

    def _fact(self, drink: models.Drink) -> dict[str, Any]:
        return self._facts([drink])[0]

    def paginate_queryset(self, queryset: Any) -> Any:
        return self._facts(super().paginate_queryset(queryset) or [])

    @route(gives=Drink, many=True, query=DrinkQuery)
    def list(self, **filters: Any) -> QuerySet[models.Drink]:
        return self._all().filter(**filters)

    @route(gives=Drink)
    def retrieve(self) -> dict[str, Any]:
        return self._fact(self.find(self._all()))

    @route(NewDrink, Drink, status=201)
    def create(self, **fields: Any) -> dict[str, Any]:
        """A storyteller's is confirmed at once, unless they play the drinker."""
        return self._fact(drinks.log_drink(self.member, **fields))

    @action("post", Overrulable, Drink)
    def confirm(self, **fields: Any) -> dict[str, Any]:
        return self._fact(drinks.confirm_drink(self.member, self.find(self._all()), **fields))

    @action("post", gives=Drink)
    def decline(self) -> dict[str, Any]:
        return self._fact(drinks.decline_drink(self.member, self.find(self._all())))

    @action("post", gives=Drink)
    def withdraw(self) -> dict[str, Any]:
        return self._fact(drinks.withdraw_drink(self.member, self.find(self._all())))
