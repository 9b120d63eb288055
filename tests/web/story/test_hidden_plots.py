import json

from django.core.management import call_command

from story.models import Plot
from story.services.plots import add_note, create_plot
from tests.cast import Api, account, signed_in
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty


def test_a_plot_does_not_exist_for_those_it_is_hidden_from_until_it_is_given_back(cast):
    ada = Api(cast.admin)
    sam = Api(cast.storyteller)
    made = ada.post("plots/", name="Holt", hidden_from=[cast.storyteller]).json()
    assert made["hidden_from"] == [str(cast.storyteller.pk)]
    path = f"plots/{made['id']}/"
    tries = [sam.get(path), sam.patch(path, hidden_from=[]), sam.send("DELETE", path)]
    tries += [sam.get(path + "notes/"), sam.post(path + "notes/", text="Hm")]
    assert {x.status_code for x in tries} == {404}
    assert sam.get("search/?q=holt").json()["results"] == []
    assert ada.patch(path, name="Holt again").json()["hidden_from"] == made["hidden_from"]

    ada.patch(path, hidden_from=[])
    assert len(sam.get("search/?q=holt").json()["results"]) == 1


def test_she_may_hide_a_plot_from_herself_but_not_from_everybody(cast):
    browser = signed_in(cast.storyteller)
    facts = {"name": "Holt", "state": "running"}
    both = [cast.storyteller.pk, cast.admin.pk]
    page = browser.post(cast.url("new-plot"), facts | {"hidden_from": both})
    assert "Leave at least one storyteller" in page.text
    assert not Plot.objects.exists()

    page = browser.post(cast.url("new-plot"), facts | {"hidden_from": both[:1]}, follow=True)
    assert "hidden from you" in page.text
    assert "Holt" not in page.text
    assert (
        "Hidden from sam" in signed_in(cast.admin).get(cast.url("plot", Plot.objects.get().pk)).text
    )


def test_a_plot_cannot_be_hidden_from_somebody_of_another_chronicle(cast):
    assert Api(cast.admin).post("plots/", name="Holt", hidden_from=[empty()]).status_code == 404
    assert not Plot.objects.exists()


def test_an_admins_export_lacks_it_and_the_servers_has_it(cast, tmp_path):
    hero = cast.vampire("Isolde", "ventrue")
    facts = {"name": "zz-plot", "characters": [hero.pk], "hidden_from": [cast.admin.pk]}
    plot = create_plot(cast.storyteller, **facts)
    add_note(cast.storyteller, plot, "zz-note")
    hers = Api(cast.admin).get("exports/").json()
    assert [x for x in ("zz-", str(plot.pk)) if x in json.dumps(hers)] == []
    bring(empty(), hers)

    call_command("export", str(cast.chronicle.pk), str(file := tmp_path / "all.json"))
    moved = empty(founder="ada")
    bring(moved, json.loads(file.read_text()))
    assert moved.chronicle.plots.get().notes.count() == 1
    assert not Plot.objects.visible_to(moved).exists()


def test_after_a_move_it_can_be_hidden_again_before_she_is_made_a_storyteller(cast):
    create_plot(cast.admin, name="Holt", hidden_from=[cast.storyteller.pk])
    moved = empty()
    assert "hide the plots" in str(bring(moved, Api(cast.admin).get("exports/").json()))
    sam = moved.chronicle.members.create(user=account("sam"))
    edit = f"/c/{moved.chronicle_id}/plots/{moved.chronicle.plots.get().pk}/edit/"
    assert str(sam.pk) in signed_in(moved).get(edit).text
