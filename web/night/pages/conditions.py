from uuid import UUID

from django.http import HttpRequest

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Condition
from conflicts.services import conditions
from web.night.pages.base import override, tap, tap_on
from web.night.pages.waited import went_as_record


@tap()
def add_condition(request: HttpRequest, member: Member, id: UUID) -> None:
    named = request.POST.get("condition", "")
    if not went_as_record(request, member, "condition", character=id, condition=named):
        conditions.add_condition(member, Character(pk=id), named, override(request))


lift_condition = tap_on(Condition, conditions.lift_condition)
