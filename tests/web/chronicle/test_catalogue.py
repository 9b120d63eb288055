import pytest

from rulebook.rulesets import describe
from rulebook.rulesets.rules import load
from tests.cast import Api, Cast, as_posted, signed_in
from tests.disciplines.downtime import approve, learn, open_period
from web.chronicle.forms.catalogue import FORMS


def submit(cast, url, **typed):
    client = signed_in(cast.storyteller)
    return client.post(url, as_posted(client.get(url).context["form"]) | typed)


def test_a_clan_discipline_and_amalgam_made_in_pages_can_be_learned(cast):
    submit(
        cast,
        cast.url("new-listing", "disciplines"),
        name="Melpominee",
        type="social",
        resonance="sanguine",
    )
    submit(
        cast,
        cast.url("new-listing", "clans"),
        name="Daughters",
        blood="clan",
        disciplines=["melpominee"],
    )
    power = {"name": "Far Voice", "kind": "power", "discipline": "melpominee"}
    submit(
        cast,
        cast.url("new-listing", "powers"),
        **power,
        amalgam="presence:1",
        length=5,
        length_unit="minutes",
    )
    assert cast.rules.powers["far-voice"].duration == "minutes:5"

    open_period(cast)
    singer = cast.vampire("Aria", "daughters", cast.player, xp=5, presence=1)
    assert approve(cast, learn(singer, "melpominee", "far-voice")).entry.xp == -500
    assert "far-voice" not in Cast().rules.powers


@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_saving_any_entry_untouched_changes_nothing(ruleset):
    rules = load(ruleset)
    for kind, form in FORMS.items():
        for listing in getattr(rules, kind).values():
            untouched = as_posted(form(None, rules, listing))
            del untouched["opened"]
            sent = form(untouched, rules, listing)
            assert sent.is_valid(), sent.errors
            assert type(listing).model_validate(listing.model_dump() | sent.facts()) == listing


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("amalgam", "flight:2"),
        ("amalgam", "presence"),
        ("prerequisite_powers_0_0", "flight"),
        ("duration", "ages"),
        ("willpower", "some"),
    ],
)
def test_a_bad_correction_is_said_beside_its_field(cast, field, typed):
    page = submit(cast, cast.url("listing", "powers", "compel"), **{field: typed})
    assert list(page.context["form"].errors) == [field]
    assert not cast.chronicle.catalogue.exists()


def test_a_power_cannot_be_made_its_own_prerequisite(cast):
    page = submit(cast, cast.url("listing", "powers", "compel"), prerequisite_powers_0_0="compel")
    assert "A power cannot be its own prerequisite." in page.text
    assert not cast.chronicle.catalogue.exists()


def test_a_powers_needs_and_costs_are_chosen_and_not_typed(requiem):
    submit(
        requiem,
        requiem.url("new-listing", "powers"),
        name="Blur",
        kind="devotion",
        prerequisite_dots_0_0="celerity:1",
        prerequisite_dots_0_1="vigor:2",
        prerequisite_dots_1_1="obfuscate:3",
        vitae=1,
        most_vitae=5,
        willpower=1,
    )
    blur = requiem.rules.powers["blur"]
    assert describe.needs(requiem.rules, blur) == "Celerity 1 or Vigor 2; Obfuscate 3"
    assert (blur.vitae, blur.willpower) == ((1, 5), (1, 1))


def test_a_traits_lines_are_put_together_from_its_rows_and_removed_by_unticking(cast):
    rows = {
        "prerequisites_0": "Wits",
        "prerequisites_0_or": "Dexterity",
        "prerequisites_0_dots": "{} 3",
        "prerequisites_1": "Ventrue",
        "prerequisites_1_dots": "not {}",
        "other_prerequisite": "A good story",
        "excludes_0": "Poor",
        "grants_0": "Herd",
        "grants_0_or": "Fame",
        "grants_0_dots": "{} 3",
    }
    submit(cast, cast.url("new-listing", "traits"), name="Knack", kind="loresheet", **rows)
    knack = cast.rules.traits["loresheet:knack"]
    assert knack.prerequisites == ("Wits 3 or Dexterity 3", "not Ventrue", "A good story")
    assert (knack.excludes, knack.grants) == (("Poor",), ("Herd or Fame 3",))

    url = cast.url("listing", "traits", knack.key)
    assert "No trait is called “Wots”." in submit(cast, url, prerequisites_0="Wots").text
    submit(cast, url, prerequisites=["not Ventrue"])
    assert cast.rules.traits[knack.key].prerequisites == ("not Ventrue",)


def test_the_api_adds_a_power_and_pages_through_the_whole_catalogue(cast):
    api = Api(cast.storyteller)
    own = {"slug": "hush", "name": "Hush", "discipline": "obfuscate", "level": 2}
    assert api.post("powers/", **own, marks=["obscuring"]).status_code == 201
    assert list(api.post("powers/", **own).json()) == ["slug"]
    first = api.get("powers/").json()
    rest = api.client.get(first["next"]).json()
    assert (len(first["results"]), rest["next"], rest["results"][-1]["slug"]) == (100, None, "hush")


def test_house_rules_are_merged_in(cast):
    api = Api(cast.admin)
    path = f"/api/v1/chronicles/{cast.chronicle.pk}/"
    api.patch(path, house_rules={"prices": {"in_clan": 6}})
    prices = api.patch(path, house_rules={"prices": {"caitiff": 6.5}}).json()["house_rules"][
        "prices"
    ]
    assert [prices[x] for x in ("in_clan", "caitiff", "out_of_clan")] == [6, 6.5, 7]
    for bad in ({"prices": {"in_clan": -1}}, {"prices": {"wings": 1}}, {"wings": 1}):
        assert api.patch(path, house_rules=bad).status_code == 400


def test_no_entry_is_renamed_or_added_to_a_name_that_is_taken(cast):
    api = Api(cast.storyteller)
    assert list(api.patch("powers/awe/", name="dread gaze").json()) == ["name"]
    assert list(api.patch("traits/merit:medium/", name="Iron Gullet").json()) == ["name"]
    assert cast.rules.powers["awe"].name == "Awe"
    assert api.patch("clans/ventrue/", name="Blue Bloods").status_code == 200
    assert api.patch("clans/ventrue/", name="Blue bloods").status_code == 200
    assert list(api.post("clans/", name="Blue Bloods").json()) == ["name"]
