from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from characters.services.portraits import set_portrait, upload_portrait
from chronicles.core.links import to
from chronicles.models import Member
from web.common.pages import done, page, posted, show
from web.sheets.forms.portraits import PortraitForm
from web.sheets.pages.sheets import open_character
from web.sheets.portraits import portrait_reply


@page()
def image(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    visible = Character.objects.visible_to(member).only("portrait")
    return portrait_reply(get_object_or_404(visible, pk=id), "small" in request.GET)


@page()
def change(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character, form = (
        open_character(member, id),
        PortraitForm(posted(request), request.FILES or None),
    )
    after = to(member, "draft" if character.is_unapproved else "sheet", id)
    if "remove" in request.POST:
        set_portrait(member, character, b"")
        return done(request, _("The portrait is removed."), after)
    if form.is_valid():
        with form.catching():
            upload_portrait(member, character, form.cleaned_data["file"].read())
            return done(request, _("Saved."), after)
    return show(request, "sheets/portrait.html", character=character, form=form, after=after)
