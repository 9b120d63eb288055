from django.db.models import OuterRef, QuerySet, Subquery

from chronicles.models import Member, Permission
from conflicts.models import Call, Scene
from conflicts.models.calls import ANY_CALL
from conflicts.queries.panels import PanelData


def calls_of(member: Member) -> QuerySet[Call]:
    """Each has the `scene_name` of its caller's scene, if the member runs that scene."""
    # Mostly there is none, and then a prefetch costs nothing, where a wide join must be built.
    found = Call.objects.visible_to(member).prefetch_related("by__user", "taken_by__user")
    if not member.runs_scenes:
        return found
    scenes = Scene.objects.visible_to(member).filter(pk=OuterRef("scene"))
    return found.annotate(scene_name=Subquery(scenes.values("name")))


def with_calls(member: Member, panel: PanelData) -> PanelData:
    calls = list(calls_of(member))
    until = min(filter(None, (panel.until, *(x.lapses_at for x in calls))), default=None)
    key = ANY_CALL if member.may(Permission.ANSWER_CALLS) else member.pk
    named = [pk for x in calls for pk in (x.by_id, x.taken_by_id, x.scene_id) if pk]
    watches = None if panel.watches is None else [*panel.watches, key, *named]
    context = {"calls": calls, "has_called": any(x.by_id == member.pk for x in calls)}
    return PanelData(panel.context | context, until, watches)
