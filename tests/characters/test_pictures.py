"""What phones send is accepted, and what would stall a server is refused before it is decoded."""

import io
import struct
import subprocess
import sys

import pillow_heif
import pytest
from django.conf import settings
from django.core.exceptions import ValidationError
from PIL import Image, ImageFile

from characters.services.pictures import MAX_MEGAPIXELS, checked, resized

QUICKLY = {"quality": 20, "enc_params": {"preset": "ultrafast"}}
MEMORY_USED = """
import re, sys
from pathlib import Path
import django
django.setup()
from characters.services.pictures import resized
def megabytes(name):
    return int(re.search(name + r":\\s+(\\d+)", Path("/proc/self/status").read_text())[1]) // 1024
before = megabytes("VmRSS")
resized(Path(sys.argv[1]).read_bytes())
print(megabytes("VmHWM") - before)
"""


def saved(picture, format, **options):
    out = io.BytesIO()
    if format == "HEIF":
        pillow_heif.from_pillow(picture).save(out, **QUICKLY, **options)
    else:
        picture.save(out, format, **options)
    return out.getvalue()


def shown(content, spot=(160, 200)):
    return Image.open(io.BytesIO(resized(content))).getpixel(spot)


def claiming(size, **options):
    """A small JPEG whose header says that it is of this size."""
    jpeg = saved(Image.new("RGB", (24, 16)), "JPEG", **options)
    return jpeg.replace(struct.pack(">HH", 16, 24), struct.pack(">HH", *size[::-1]), 1)


def with_one_channel_in_its_scan(jpeg):
    start = jpeg.index(b"\xff\xda")
    return jpeg[:start] + b"\xff\xda\0\x08\1\1\0\0\x3f\0" + jpeg[start + 14 :]


def with_scans_repeated(times):
    jpeg = saved(Image.new("RGB", (64, 64)), "JPEG", progressive=True)
    return jpeg[:-2] + jpeg[jpeg.rindex(b"\xff\xda") : -2] * times + jpeg[-2:]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: claiming((13_000, 13_000), progressive=True), "25 megapixels"),
        (lambda: with_one_channel_in_its_scan(claiming((14_000, 14_000))), "25 megapixels"),
        (lambda: claiming((60_000, 60_000)), "210 megapixels"),
        (lambda: saved(Image.new("1", (1, 100_000)), "PNG"), "20000 pixels on a side"),
        (lambda: with_scans_repeated(1000), "too many parts"),
    ],
    ids=["progressive", "one-channel", "vast", "thin", "scans"],
)
def test_what_is_past_a_limit_is_refused_undecoded(monkeypatch, make, cause):
    content = make()
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("It was decoded."))
    with pytest.raises(ValidationError, match=cause):
        resized(content)


def test_an_exports_portrait_is_never_a_large_one():
    with pytest.raises(ValidationError, match="4 megapixels"):
        checked(claiming((4000, 3000)))


@pytest.mark.parametrize(
    "options",
    [{"format": "HEIF"}, {"format": "MPO", "save_all": True}],
    ids=["heic", "jpeg-with-a-gain-map"],
)
def test_what_an_iphone_sends_comes_out_upright(options):
    photo = Image.new("RGB", (800, 600), "blue")
    photo.paste("red", (0, 0, 400, 600))
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned a quarter clockwise
    if options["format"] == "MPO":
        options = options | {"append_images": [Image.new("RGB", (400, 300))]}
    content = saved(photo, exif=exif.tobytes(), **options)
    assert shown(content, (300, 20))[0] > 200
    assert shown(content, (20, 380))[2] > 200


def test_a_video_after_the_picture_is_not_taken_for_scans():
    assert shown(saved(Image.new("RGB", (64, 64), "red"), "JPEG") + b"\xff\xda\0\2" * 500)[0] > 200


def test_sixteen_bit_grey_stays_grey():
    assert shown(saved(Image.new("I;16", (64, 64), 0x8000), "PNG")) == (128, 128, 128)


def test_a_tag_of_the_wrong_type_does_not_matter():
    turned = struct.pack("<HHIHH", 0x0112, 3, 1, 6, 0)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + turned + resolution_as_text + bytes(4)
    assert shown(saved(Image.new("RGB", (64, 48), "red"), "JPEG", exif=exif))[0] > 200


@pytest.mark.slow
@pytest.mark.sqlite_only
@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "L", {"format": "JPEG"}),
        ("progressive JPEG", "CMYK", {"format": "JPEG", "progressive": True}),
        ("HEIC", "RGB", {"format": "HEIF", "tile_size": 512}),
        ("deep HEIC", "RGBA", {"format": "HEIF", "chroma": 444}),
        ("PNG", "RGBA", {"format": "PNG", "compress_level": 1}),
        ("GIF", "P", {"format": "GIF", "disposal": 2}),
        ("WEBP", "RGBA", {"format": "WEBP", "method": 0}),
    ],
)
def test_the_largest_of_each_kind_costs_under_300_mb(tmp_path, kind, mode, options):
    side = int((MAX_MEGAPIXELS[kind] * 1_000_000) ** 0.5) // 2 * 2
    (file := tmp_path / "picture").write_bytes(saved(Image.new(mode, (side, side)), **options))
    command = [sys.executable, "-c", MEMORY_USED, file]
    assert int(subprocess.check_output(command, cwd=settings.ASSETS)) < 300
