import io

from pypdf import PdfReader

from characters.models import Status
from conflicts.services import items
from conflicts.services.status import set_status
from tests.cast import Api, signed_in


def test_an_item_is_numbered_and_its_holder_never_sees_the_staff_text(night):
    card = {"text": "Black wax.", "staff_text": "Forged", "holder": night.isolde.pk}
    made = [Api(night.storyteller).post("items/", name=x, **card).json() for x in ("Letter", "Key")]
    assert [(x["number"], x["staff_text"]) for x in made] == [(1, "Forged"), (2, "Forged")]
    assert "Forged" not in Api(night.player).get("items/").text
    for member, pages in ((night.player, 1), (night.storyteller, 1), (night.other, 0)):
        printed = Api(member).get("paper/?document=items")
        assert printed.status_code == (200 if pages else 400)
        text = PdfReader(io.BytesIO(printed.getvalue())).pages[0].extract_text() if pages else ""
        assert ("ITEM 2" in text, "Black wax." in text, "Forged" in text) == (pages, pages, False)


def test_a_weapon_is_offered_to_whoever_holds_it(requiem):
    axe = items.create_item(requiem.storyteller, requiem.isolde, name="Old axe", gear=["fire-ax"])
    blow = {"target": requiem.jenny.pk, "attack": "weaponry", "item": axe.pk, "successes": 1}
    staff = Api(requiem.storyteller)
    hit = staff.post("challenges/", character=requiem.isolde.pk, **blow).json()
    assert (hit["damage"], hit["damage_kind"]) == (4, "lethal")
    Api(requiem.player).post(f"items/{axe.pk}/hand-over/", to=requiem.mateo.pk)
    assert staff.post("challenges/", character=requiem.isolde.pk, **blow).status_code == 400
    phones = [
        signed_in(x).get(requiem.url("tonight")).text for x in (requiem.player, requiem.other)
    ]
    assert ["Old axe (Weaponry)" in x for x in phones] == [False, True]
    assert requiem.last_deed().text == "#1 Old axe went from Isolde to Mateo"


def test_armour_that_is_handed_over_counts_once_it_is_put_on(requiem):
    def margin():
        blow = {"character": requiem.isolde.pk, "target": requiem.mateo.pk, "attack": "brawl"}
        return (
            Api(requiem.storyteller)
            .post("challenges/preview/", successes=4, **blow)
            .json()["damage"]
        )

    mail = items.create_item(requiem.storyteller, requiem.isolde, name="Mail", gear=["chainmail"])
    items.hand_over(requiem.player, mail, requiem.mateo)
    assert margin() == 4
    Api(requiem.other).post(f"items/{mail.pk}/wear/", worn=True)
    assert margin() == 1


def test_the_dead_neither_give_nor_take_and_staff_can_loot_them(night):
    key = items.create_item(night.storyteller, night.isolde, name="Key")
    path = f"items/{key.pk}/hand-over/"
    set_status(night.storyteller, night.isolde, Status.DEAD)
    assert Api(night.player).post(path, to=night.mateo.pk).status_code == 409
    assert Api(night.storyteller).post(path, to=night.mateo.pk).status_code == 204
    assert Api(night.storyteller).post(path, to=night.isolde.pk).status_code == 409


def test_a_page_left_open_does_not_take_it_from_its_new_holder(night):
    key = items.create_item(night.storyteller, night.isolde, name="Key")
    items.hand_over(night.player, key, night.mateo)
    sent = {"to": night.jenny.pk, "shown": "Held by Isolde"}
    signed_in(night.storyteller).post(night.url("hand-over-item", key.pk), sent)
    key.refresh_from_db()
    assert key.holder == night.mateo


def test_qualities_must_make_one_weapon(night):
    for gear in (["compact", "reach"], ["vorpal"]):
        assert Api(night.storyteller).post("items/", name="Thing", gear=gear).status_code == 400
