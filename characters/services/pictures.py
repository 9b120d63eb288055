"""Turning a picture into a portrait, in bounded time and memory."""

import io
import re
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

SIZE = (320, 400)
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
BACKGROUND = "#242021"
SAMPLED_SIDE = 1000  # enough pixels to average a portrait from

MAX_SIDE = 20_000
# By what a pixel costs in memory. An ordinary JPEG is shrunk as it is read, and the rest are not.
MAX_MEGAPIXELS = {
    "JPEG": 210,
    "progressive JPEG": 25,
    "HEIC": 52,
    "deep HEIC": 13,  # with more bits, or more colour, than a phone's camera gives
    "PNG": 52,
    "GIF": 25,
    "WEBP": 13,
}
MAX_MEGAPIXELS_IN_EXPORT = 4  # those are read under the chronicle's lock, and ours are far smaller
MAX_SCANS = 50  # each is a pass over the whole picture. Programs write about ten
MAX_SEGMENTS = 2000

JPEG_START = b"\xff\xd8"
JPEG_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
START_OF_SCAN = b"\xff\xda"
END_OF_IMAGE = b"\xff\xd9"

ORIENTATION = 0x0112


def _refused(message: str) -> ValidationError:
    return ValidationError({"file": message})


def _scans(jpeg: bytes) -> list[int]:
    """How many colour channels each scan holds, which Pillow does not say.

    What follows the picture, such as a phone's short video, is left out.
    """
    scans: list[int] = []
    place = 0
    for _segment in range(MAX_SEGMENTS):
        marker = JPEG_MARKER.search(jpeg, place)
        if not marker or marker[0] == END_OF_IMAGE:
            return scans
        if marker[0] == START_OF_SCAN:
            scans.append(int.from_bytes(jpeg[marker.end() + 2 : marker.end() + 3]))
        if len(scans) > MAX_SCANS:
            break
        place = marker.end() + int.from_bytes(jpeg[marker.end() : marker.end() + 2])
    raise _refused(_("That JPEG is in too many parts. Save it again as an ordinary JPEG."))


def _check_size(size: tuple[int, int], megapixels: int) -> None:
    width, height = size
    if max(size) > MAX_SIDE or width * height > megapixels * 1_000_000:
        message = _(
            "That picture is too large, at %(width)d × %(height)d. One of its kind may have "
            "%(megapixels)d megapixels, and %(side)d pixels on a side."
        )
        facts = {"width": width, "height": height, "megapixels": megapixels, "side": MAX_SIDE}
        raise _refused(message % facts)


def _step(size: tuple[int, int]) -> int:
    """Of so many rows and columns, one is kept."""
    return max(1, min(size) // SAMPLED_SIDE)


def _read_heic(content: bytes, megapixels: int | None) -> "Picture":
    """Not through Pillow's plugin, which holds a second copy of all the pixels. It is upright."""
    from PIL import Image
    from pillow_heif import open_heif

    heic = open_heif(content)
    is_plain = (heic.mode, heic.info["bit_depth"], heic.info.get("chroma")) == ("RGB", 8, 420)
    _check_size(heic.size, megapixels or MAX_MEGAPIXELS["HEIC" if is_plain else "deep HEIC"])
    pixels = heic.data
    width, height = heic.size
    step = _step(heic.size)
    size = (width, height // step)
    rows = Image.frombytes(heic.mode, size, pixels, "raw", heic.mode, heic.stride * step)
    return rows.resize((width // step, height // step), Image.Resampling.NEAREST).convert("RGBA")


def _open(content: bytes, megapixels: int | None) -> "Picture":
    """Reads no pixel yet."""
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = MAX_MEGAPIXELS["JPEG"] * 1_000_000  # its own is below a phone's
    scans = _scans(content) if content.startswith(JPEG_START) else []
    picture = Image.open(io.BytesIO(content), formats=FORMATS)
    kind = "JPEG" if picture.format == "MPO" else str(picture.format)  # an iPhone's has two frames
    # Unless one scan has every channel, the decoder holds the whole picture until the rest come.
    is_one_pass = scans == [len(picture.getbands())] and not picture.info.get("progressive")
    if kind == "JPEG" and not is_one_pass:
        kind = "progressive JPEG"
    _check_size(picture.size, megapixels or MAX_MEGAPIXELS[kind])
    return picture


def _sampled(picture: "Picture") -> "Picture":
    """Smaller, upright and in RGBA. It is shrunk first, since each other step makes a copy."""
    from PIL import Image

    picture.draft("RGB", SIZE)
    step = _step(picture.size)
    size = (picture.width // step, picture.height // step)
    small = picture.resize(size, Image.Resampling.NEAREST)
    if small.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        small = small.point(lambda level: level / 256)
    # Not `exif_transpose`, which writes all the tags out again, and fails on a camera's odd one.
    turns = {
        2: Image.Transpose.FLIP_LEFT_RIGHT,
        3: Image.Transpose.ROTATE_180,
        4: Image.Transpose.FLIP_TOP_BOTTOM,
        5: Image.Transpose.TRANSPOSE,
        6: Image.Transpose.ROTATE_270,
        7: Image.Transpose.TRANSVERSE,
        8: Image.Transpose.ROTATE_90,
    }
    turn = turns.get(picture.getexif().get(ORIENTATION, 1))
    if turn is not None:
        small = small.transpose(turn)
    return small.convert("RGBA")


def resized(content: bytes, megapixels: int | None = None) -> bytes:
    from PIL import Image, ImageOps
    from pillow_heif import is_supported as is_heic

    try:
        if is_heic(content):
            sample = _read_heic(content, megapixels)
        else:
            with _open(content, megapixels) as given:
                sample = _sampled(given)
        fitted = ImageOps.fit(sample, SIZE, centering=(0.5, 0.3))
    except Image.DecompressionBombError:
        message = _("That picture is too large. None may have more than %d megapixels.")
        raise _refused(message % MAX_MEGAPIXELS["JPEG"]) from None
    # Pillow raises SyntaxError for a broken PNG, and libheif the last two.
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        message = _("That is no picture that Seneschal can read. Use JPEG, HEIC, PNG, WebP or GIF.")
        raise _refused(message) from None
    plain = Image.new("RGB", SIZE, BACKGROUND)  # a new one, so it carries no metadata
    plain.paste(fitted, mask=fitted)
    out = io.BytesIO()
    plain.save(out, "JPEG", quality=80, optimize=True)
    return out.getvalue()


def checked(content: bytes) -> bytes:
    """A portrait from an export: as it was if it is one of ours, and otherwise made anew."""
    made = resized(content, MAX_MEGAPIXELS_IN_EXPORT)
    if not content.startswith(JPEG_START):
        return made
    with _open(content, MAX_MEGAPIXELS_IN_EXPORT) as given:
        is_bare = all(str(key).startswith("jfif") for key in given.info)
        is_ours = (given.format, given.size) == ("JPEG", SIZE) and len(content) < 2 * len(made)
    return content if is_bare and is_ours else made
