import io

from django.http import Http404, HttpResponse

from characters.models import Character, Portrait

SMALL = (80, 100)


def portrait_reply(character: Character, small: bool = False) -> HttpResponse:
    """No phone keeps it, so a list asks for the small one."""
    if not (portrait := Portrait.objects.filter(character=character).first()):
        raise Http404
    content = bytes(portrait.image)
    if small:
        from PIL import Image

        with Image.open(io.BytesIO(content), formats=["JPEG"]) as image:
            image.thumbnail(SMALL)
            image.save(out := io.BytesIO(), "JPEG")
        content = out.getvalue()
    return HttpResponse(content, "image/jpeg")
