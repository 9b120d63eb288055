from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response

from characters.models import Character, Portrait


def portrait_reply(request: HttpRequest, character: Character) -> HttpResponse:
    """A browser may keep it, but has to ask each time whether it may still be shown."""
    if not character.portrait_id:
        raise Http404
    tag = f'"{character.portrait_id}"'
    if not (reply := get_conditional_response(request, tag)):
        if not (portrait := Portrait.objects.filter(pk=character.portrait_id).first()):
            raise Http404  # it has just been replaced
        reply = HttpResponse(bytes(portrait.image), "image/jpeg")
    reply.headers["ETag"], reply.headers["Cache-Control"] = tag, "private, no-cache"
    return reply
