from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from chronicles.core.dates import check_year
from chronicles.models import Role
from story import models
from story.queries.plots import linkable, untouched
from story.services import plots
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Batched, Prose, Serializer
from web.downtime.api.periods import Named


def _ids() -> s.ListField:
    return s.ListField(child=s.UUIDField(), required=False)


class NewPlot(Serializer):
    """A list of links replaces those of its kind."""

    name = s.CharField(max_length=120)
    text = Prose(help_text="Markdown.")
    state = s.ChoiceField(models.Plot.State.values, required=False)
    characters = _ids()
    groups = _ids()
    actions = _ids()
    notices = _ids()
    items = _ids()
    games = _ids()
    hidden_from = s.ListField(
        child=s.UUIDField(), required=False, help_text="Members for whom the plot does not exist."
    )


class Plot(NewPlot, Batched):
    id = s.UUIDField()
    touched_at = s.DateTimeField()

    def facts(self, records: Sequence[models.Plot]) -> dict[Any, dict[str, Any]]:
        kinds = [*linkable(self.member), "hidden_from"]
        found: dict[Any, dict[str, Any]] = {
            x.pk: vars(x) | {kind: [] for kind in kinds} for x in records
        }
        for kind in kinds:
            linked = models.Plot.objects.filter(pk__in=found, **{f"{kind}__isnull": False})
            for plot, other in linked.order_by(f"{kind}__id").values_list("pk", kind):
                found[plot][kind].append(other)
        return found


class PlotNote(Serializer):
    id = s.UUIDField(read_only=True)
    text = s.CharField(max_length=20_000)
    day = s.DateField(required=False, validators=[check_year])
    by = s.CharField(read_only=True)


class Plots(ChronicleViewSet):
    """For staff alone."""

    role = Role.STORYTELLER
    list = lists(Plot)
    retrieve = retrieves(Plot)

    def get_queryset(self) -> QuerySet[models.Plot]:
        return models.Plot.objects.visible_to(self.member)

    @route(NewPlot, Plot, status=201)
    def create(self, **fields: Any) -> models.Plot:
        return plots.create_plot(self.member, **fields)

    @route(NewPlot, Plot)
    def partial_update(self, **fields: Any) -> models.Plot:
        return plots.change_plot(self.member, self.get_object(), **fields)

    @route()
    def destroy(self) -> None:
        plots.remove_plot(self.member, self.get_object())

    @extra_route("get", gives=PlotNote, many=True)
    def notes(self) -> QuerySet[models.PlotNote]:
        return self.find(self.get_queryset()).notes.select_related("by__user")

    @notes.mapping.post
    @route(PlotNote, PlotNote, status=201)
    def note(self, **fields: Any) -> models.PlotNote:
        return plots.add_note(self.member, self.get_object(), **fields)

    @extra_route("get", gives=Named, many=True, detail=False)
    def untouched(self) -> QuerySet[Any]:
        """The characters of players whom no answer or plot has reached for 45 days."""
        return untouched(self.member)
