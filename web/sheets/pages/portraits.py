from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from characters.services.pictures import resized
from characters.services.portraits import set_portrait
from chronicles.core.links import to
from chronicles.models import Member
from web.common.once import once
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
    character = open_character(member, id)
    form = PortraitForm(posted(request), request.FILES or None)
    after = to(member, "draft" if character.is_unapproved else "sheet", id)

    def save(image: bytes, message: str) -> HttpResponse:
        set_portrait(member, character, image)
        return done(request, message, after)

    if "remove" in request.POST:
        return once(request, lambda: save(b"", _("The portrait is removed.")))
    if form.is_valid():
        with form.catching():
            image = resized(form.cleaned_data["file"].read())
            return once(request, lambda: save(image, _("Saved.")))
    return show(request, "sheets/portrait.html", character=character, form=form, after=after)
