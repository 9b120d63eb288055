import io
import json

import pytest
from PIL import Image
from pypdf import PdfReader

from characters.models import Portrait
from tests.cast import Api, picture, signed_in
from tests.exchange.bring import bring, upload
from tests.exchange.test_archive import empty


@pytest.fixture
def isolde(cast):
    return cast.vampire("Isolde", "ventrue", cast.player)


def send(member, character, content):
    api = Api(member)
    return api.client.post(
        f"{api.base}characters/{character.pk}/set-portrait/", {"file": upload(content)}
    )


def fetched(member, id):
    return Api(member).get(f"characters/{id}/portrait/").content


def test_a_photograph_is_turned_upright_made_small_and_stripped(cast, isolde):
    exif = Image.Exif()
    # to be turned a quarter clockwise
    exif[274] = 6
    exif[270] = "Taken at home"
    photo = Image.new("RGB", (4000, 3000), "blue")
    photo.paste("red", (0, 0, 2000, 3000))
    photo.save(out := io.BytesIO(), "JPEG", exif=exif, comment="Taken at home")
    assert send(cast.player, isolde, out.getvalue()).status_code == 200
    stored = fetched(cast.other, isolde.pk)
    shown = Image.open(io.BytesIO(stored))
    assert (shown.size, b"Taken at home" in stored, dict(shown.getexif())) == (
        (320, 400),
        False,
        {},
    )
    assert shown.getpixel((300, 20))[0] > 200 < shown.getpixel((20, 380))[2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "no picture"),
        (picture((600, 600), "JPEG")[:700], "no picture"),
        (picture(format="BMP"), "no picture"),
        (picture((20_001, 10)), "too large"),
    ],
    ids=["svg", "cut-short", "bmp", "huge"],
)
def test_a_bad_picture_is_refused_and_the_old_one_stays(cast, isolde, content, cause):
    send(cast.player, isolde, picture())
    old = fetched(cast.player, isolde.pk)
    reply = send(cast.player, isolde, content)
    assert (reply.status_code, cause in reply.text) == (400, True)
    assert fetched(cast.player, isolde.pk) == old


def test_a_new_one_replaces_the_old_and_is_hidden_with_its_character(cast, isolde):
    for colour in ("red", "blue"):
        send(cast.player, isolde, picture(colour=colour))
    assert Portrait.objects.count() == 1
    client = signed_in(cast.other)
    url = cast.url("portrait", isolde.pk)
    assert Image.open(io.BytesIO(client.get(f"{url}?small").content)).size == (80, 100)
    Api(cast.storyteller).patch(f"characters/{isolde.pk}/", listed=False)
    assert client.get(url).status_code == 404
    Api(cast.player).post(f"characters/{isolde.pk}/remove-portrait/")
    assert not Portrait.objects.exists()


def test_it_travels_in_both_exports_and_is_printed(cast, isolde):
    send(cast.player, isolde, picture())
    client = signed_in(cast.admin)
    stored = fetched(cast.player, isolde.pk)
    one = json.loads(client.get(cast.url("export-character", isolde.pk)).content)
    for export in (one, Api(cast.admin).get("exports/").json()):
        (copy,) = bring(admin := empty(), export)["characters"]
        assert fetched(admin, copy["id"]) == stored
    for document in ("sheets", "badges"):
        pdf = client.get(cast.url("print"), {"document": document, "characters": isolde.pk})
        images = PdfReader(io.BytesIO(pdf.content)).pages[0].images
        assert sorted(x.image.mode for x in images) == ["1", "RGB"]  # the QR code, and the portrait
