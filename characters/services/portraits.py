"""One picture for each character. Only its pixels are kept."""

import io

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Portrait
from chronicles.core.services import reload_visible, service
from chronicles.models import Member, Role

SIZE = (320, 400)
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
MAX_PIXELS = 16_000_000  # as decoded. A JPEG is decoded at down to a 64th of its own


def resized(content: bytes) -> bytes:
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as given:
            given.draft("RGB", (2 * max(SIZE), 2 * max(SIZE)))
            if given.width * given.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(given, in_place=True)
            fitted = ImageOps.fit(given.convert("RGBA"), SIZE, centering=(0.5, 0.3))
    except Image.DecompressionBombError:
        message = _("That picture is too large. Shrink it to 16 megapixels or fewer.")
        raise ValidationError({"file": message}) from None
    except (OSError, ValueError, SyntaxError):  # Pillow raises the last for a broken PNG
        message = _("That is no picture that Seneschal can read. Use a JPEG, PNG, WebP or GIF.")
        raise ValidationError({"file": message}) from None
    plain, out = Image.new("RGB", SIZE, "#242021"), io.BytesIO()  # so it carries no metadata
    plain.paste(fitted, mask=fitted)
    plain.save(out, "JPEG", quality=80, optimize=True)
    return out.getvalue()


def checked(content: bytes) -> bytes:
    """A portrait from an export: as it was if it is one of ours, and otherwise made anew."""
    from PIL import Image

    made = resized(content)
    with Image.open(io.BytesIO(content), formats=FORMATS) as given:
        plain = all(str(key).startswith("jfif") for key in given.info) and len(content) < 2 * len(
            made
        )
        return content if (given.format, given.size) == ("JPEG", SIZE) and plain else made


def upload_portrait(member: Member, character: Character, content: bytes) -> Character:
    """The picture is read before the lock is taken, so that a large one holds nobody up."""
    reload_visible(Character.objects.open_to(member), character)
    return set_portrait(member, character, resized(content))


@service(Role.PLAYER)
def set_portrait(member: Member, character: Character, image: bytes) -> Character:
    """`image` has been `resized`. With none, the portrait is removed."""
    character = reload_visible(Character.objects.open_to(member), character)
    old, character.portrait = character.portrait_id, None
    if image:
        character.portrait = Portrait.objects.create(chronicle_id=member.chronicle_id, image=image)
    character.save(update_fields=["portrait"])
    if old:
        Portrait.objects.filter(pk=old).delete()
    return character
