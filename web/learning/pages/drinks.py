from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Member
from conflicts.services import drinks
from disciplines.models import Drink
from disciplines.queries import evidence
from rulebook.learning.checks import THRALL_DRINKS
from web.common.pages import done, page, posted, show
from web.learning.forms.learning import DrinkForm
from web.sheets.pages.sheets import open_character


@page()
def drink(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    form = DrinkForm(posted(request), member, character, initial=request.GET.dict())
    if form.is_valid():
        with form.catching():
            logged = drinks.log_drink(member, character, **form.cleaned_data)
            count = evidence.bonds([character.id]).get((character.id, logged.donor_id), 0)
            message = _("Logged. This is drink %(count)d from %(donor)s, and %(n)d make a thrall.")
            if logged.status == Drink.Status.PENDING:
                count = count + 1
                message = message + " " + _("It counts once it is confirmed.")
            facts = {"count": count, "donor": logged.donor, "n": THRALL_DRINKS}
            return done(request, message % facts, to(member, "character-downtime", id))
    return show(request, "learning/drink.html", character=character, form=form)
