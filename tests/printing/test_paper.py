import io
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
import segno
from django.utils import timezone
from PIL import Image
from pypdf import PdfReader

from characters.services import games
from characters.services.sheets import edit_character
from chronicles.models import Invite
from conflicts.services import conditions, effects, scenes
from conflicts.services.items import create_item
from conflicts.services.trackers import set_trackers
from disciplines.services import actions, periods
from exchange.services.books import open_books
from rulebook.core.dice import size
from tests.cast import Api, account, signed_in
from tests.conflicts.night import Night
from tests.exchange.bring import bring


@pytest.fixture
def codes(monkeypatch):
    """The path in each QR code that gets drawn."""
    found = []
    make = segno.make_qr
    monkeypatch.setattr(
        segno, "make_qr", lambda x, **how: found.append(urlsplit(x).path) or make(x, **how)
    )
    return found


def printed(member, document, query=""):
    response = Api(member).get(f"paper/?document={document}&{query}")
    assert response.status_code == 200, response.content
    return PdfReader(io.BytesIO(response.content)).pages


def words(*pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def elder(cast, name, **options):
    some = ("auspex", "celerity", "dominate", "fortitude", "presence")
    powers = {slug: [x.slug for x in cast.rules.powers_of(slug)[:5]] for slug in some}
    return cast.vampire(name, "ventrue", cast.player, **powers, **options)


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_25_powers_and_a_polish_name_fit_on_one_page(cast, paper, size):
    lucja = elder(cast, "Łucja Woźniak", xp=7.5, fields={"storyteller_notes": "A spy"})
    (page,) = printed(cast.storyteller, "sheets", f"paper={paper}")
    assert (round(page.mediabox.width), round(page.mediabox.height)) == size
    names = [cast.rules.powers[slug].name for slug in lucja.sheet.of_kind("power")]
    assert len(names) == 25
    for text in ("Łucja Woźniak", "7.5 XP earned", str(timezone.localdate().year), *names):
        assert text in words(page)
    assert "A spy" not in words(page)


def test_long_sheets_run_on_and_no_two_people_share_a_leaf(cast):
    notes = {"notes": "A long tale. " * 900 + "The end.", "details": {"Word": "x" * 400}}
    elder(cast, "Ann", fields=notes, traits={f"merit:contact-{n}": 1 for n in range(60)})
    cast.vampire("Bob 吸血鬼", "brujah", cast.other)
    cast.vampire("Cyrus", "brujah", cast.other)
    pages = printed(cast.storyteller, "sheets")
    owners = [[x for x in ("Ann ·", "Bob 吸血鬼", "Cyrus") if x in words(page)] for page in pages]
    assert len(pages) > 6
    assert {len(names) for names in owners} == {1}
    assert owners[0::2] == owners[1::2]
    assert all(text in words(*pages) for text in ("The end.", "Contact 59", "Contact 9"))
    for page in pages:
        places = []
        page.extract_text(
            visitor_text=lambda text, _cm, tm, *_font, at=places: text.strip() and at.append(tm)
        )
        assert all(30 < tm[4] < 565 and 30 < tm[5] < 812 for tm in places)


def test_who_is_printed(cast):
    ann, _bob = (cast.vampire(name, "brujah", cast.player) for name in ("Anneke", "Bobby"))
    cast.vampire("Secret", "nosferatu")
    game = games.schedule_game(cast.admin, "Court", timezone.localdate())
    games.check_in(cast.admin, game, ann)

    def names(member, document, query=""):
        text = words(*printed(member, document, query))
        return [name for name in ("Anneke", "Bobby", "Secret") if name in text]

    assert names(cast.admin, "sign-in") == ["Anneke", "Bobby"]
    assert names(cast.admin, "pack") == ["Anneke", "Bobby", "Secret"]
    assert names(cast.admin, "sheets", f"who=present&game={game.pk}") == ["Anneke"]
    assert names(cast.player, "sheets", "who=everyone") == ["Anneke", "Bobby"]
    assert Api(cast.other).get("paper/").status_code == 400
    assert Api(cast.admin).get("paper/?who=present").status_code == 400


def test_a_sheets_code_says_whether_the_paper_is_current(cast, codes):
    ann = cast.vampire("Ann", "brujah", cast.player)
    sam = signed_in(cast.storyteller)
    printed(cast.player, "sheets")
    set_trackers(cast.player, ann, {"hunger": 4})
    edit_character(cast.admin, ann, {"storyteller_notes": "A spy"})
    assert "This paper is current" in sam.get(codes[0]).text
    assert "out of date" in sam.get(codes[0][:-11] + "0" * 10 + "/").text

    edit_character(cast.admin, ann, {"humanity": 6}, reason="A frenzy")
    assert all(x in sam.get(codes[0]).text for x in ("out of date", "A frenzy", "Humanity 7 → 6"))
    stamp = codes[0].split("/")[-2]
    answer = Api(cast.admin).get(f"paper/check/?character={ann.pk}&stamp={stamp}").json()
    assert (answer["current"], [x["reason"] for x in answer["since"]]) == (False, ["A frenzy"])


def test_a_sheet_draws_its_dots_and_each_square_of_its_code(cast, codes):
    cast.vampire("Ann", "brujah", cast.player, brawl=2)
    (page,) = printed(cast.player, "sheets")
    assert "●●○○○Brawl" in words(page).replace(" ", "")
    rows = segno.make_qr(f"http://testserver{codes[0]}", mask=2).matrix
    drawn = page.images[0].image.resize((len(rows),) * 2, Image.Resampling.NEAREST).convert("L")
    assert drawn.tobytes() == bytes(0 if dark else 255 for row in rows for dark in row)


def test_a_card_has_the_characters_own_numbers(requiem):
    ratings = {"potency": 2, "animalism": 5, "manipulation": 3, "animal_ken": 1}
    requiem.vampire("Ann", "gangrel", requiem.player, **ratings)
    text = words(*printed(requiem.player, "cards"))
    assert "Feral Whispers POOL 9 dice Manipulation 3 + Animal Ken 1 + Animalism 5" in text
    assert "3–9 Vitae, 1 Willpower LASTS 2 weeks CLASH 9 dice Blood Potency 2" in text


def test_a_badge_tells_nothing_and_lets_a_storyteller_check_in_and_seat(cast, codes):
    ann = cast.vampire("Anneke", "nosferatu", cast.player)
    game = games.schedule_game(cast.admin, "Court", timezone.localdate(), 300)
    scene = scenes.start_scene(cast.admin, "Garden")
    assert "Nosferatu" not in words(*printed(cast.admin, "badges"))
    assert signed_in(cast.other).get(codes[0]).status_code == 403
    page = signed_in(cast.storyteller).get(codes[0]).text
    assert cast.url("check-in", game.pk, ann.pk) in page
    assert cast.url("add-to-scene", scene.pk) in page


def test_slips_carry_one_invite_each_however_often_they_are_printed(cast, codes):
    bring(cast.admin, "Name,Player,Auspex\nAnn,Jo Reed,1\nBob,pia,1")
    cast.vampire("Secret", "nosferatu")
    for _twice in range(2):
        sent = signed_in(cast.storyteller).post(
            cast.url("paper"), {"document": "slips"}, follow=True
        )
        assert "JO REED Ann" in words(*PdfReader(io.BytesIO(sent.content)).pages)
    assert (Invite.objects.count(), len(codes), len(set(codes))) == (1, 2, 1)
    signed_in(account("jo")).post(codes[0])
    assert str(cast.chronicle.characters.get(name="Ann").player) == "jo"
    assert Api(cast.admin).get("paper/?document=slips").status_code == 400


def test_the_pack_holds_a_night_without_devices(requiem):
    staff = requiem.storyteller
    now = timezone.now()
    ann = requiem.vampire("Ann", "ventrue", requiem.player, potency=2, dominate=4)
    bob = requiem.vampire("Bob", "daeva", requiem.other)
    effects.add_effect(staff, bob, user=ann, power="the-lying-mind")
    periods.open_period(staff, "Spring", now - timedelta(1), now + timedelta(1))
    asked = actions.save_action(requiem.player, ann, "I ask around.")
    actions.answer_action(staff, actions.submit_action(requiem.player, asked), "Rats. " * 3000)
    actions.save_action(requiem.other, bob, "Half a plot")
    text = words(*printed(staff, "pack"))
    for fact in ("Dominate 6", "The Lying Mind (clash pool 10)", "I ask around.", "night’s log"):
        assert fact in text
    assert (text.count("Rats."), "Half a plot" in text) == (3000, False)


@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_the_pack_prints_the_pools_that_a_challenge_would_have(db, ruleset):
    night = Night(ruleset)
    conditions.add_condition(night.storyteller, night.isolde, "impaired")
    api = Api(night.storyteller)
    blow = api.post(
        "challenges/preview/", character=night.isolde, target=night.mateo, attack="brawl"
    )
    listed = api.get(f"characters/{night.isolde.pk}/powers/").json()["results"]
    (power,) = (x for x in listed if x["slug"] == "mesmerize")
    attack = sum(x["dice"] for x in blow.json()["parts"] if x["name"] != "Target’s Defence")

    text = words(*printed(night.storyteller, "pack"))
    hers = text[text.index("Isolde") : text.index("Jenny")]
    his = text[text.index("Mateo") : text.index("Selene")]
    assert f"Brawl: {attack}" in hers.partition("Defence against")[0]
    assert f"Brawl: {blow.json()['opposing_pool']}" in his.partition("Defence against")[2]
    assert f"Mesmerize: {power['pool']} (against" in hers
    assert f"Initiative {size(night.person(night.isolde).initiative)} " in hers
    assert "Mesmerize" in text.partition("What the powers do")[2]
    assert "log: challenges" in text


def test_a_player_named_by_a_file_gets_a_slip_once_the_books_are_open_too(cast):
    bring(cast.admin, "Name,Player,Auspex\nAnn,Jo Reed,1")
    open_books(cast.admin)
    sent = signed_in(cast.admin).post(cast.url("paper"), {"document": "slips"}, follow=True)
    assert "JO REED Ann" in words(*PdfReader(io.BytesIO(sent.content)).pages)


def test_dots_and_other_symbols_print_as_themselves(cast):
    notes = "Haven ●●○ ★ ✓ ♥\ufe0f ☥ → ½ ≥ 3 Nguyễn"
    cast.vampire("Ann ★", "brujah", cast.player, fields={"notes": notes})
    text = words(*printed(cast.player, "sheets"))
    assert "Haven●●○★✓♥☥→½≥3Nguyễn" in text.replace(" ", "")
    assert "?" not in text


@pytest.mark.parametrize("name", ["Қайрат", "吸血鬼 あけみ 김민준", "ليلى", "שרה"])
def test_other_alphabets_print_as_themselves(cast, name):
    cast.vampire(name, "brujah", cast.player)
    text = words(*printed(cast.player, "badges"))
    assert set(name) <= set(text)
    assert "?" not in text


def test_a_letter_with_no_font_is_said_to_be_missing(cast):
    cast.vampire("สมชาย", "brujah", cast.player)
    assert "has no font for" in words(*printed(cast.player, "badges"))


@pytest.mark.parametrize("ruleset", ["cast", "requiem"])
def test_no_powers_figures_are_cut_short(request, ruleset):
    club = request.getfixturevalue(ruleset)
    traits = {f"power:{slug}": 1 for slug in club.rules.powers}
    traits |= {f"discipline:{slug}": 5 for slug in club.rules.disciplines}
    club.vampire("Ann", "ventrue", club.player, traits=traits)
    for document in ("sheets", "cards"):
        assert "…" not in words(*printed(club.player, document))


def test_an_items_long_text_runs_on_to_more_cards(cast):
    text = " ".join(f"Line {n} of the letter." for n in range(60))
    create_item(cast.storyteller, None, name="A letter", text=text)
    cards = words(*printed(cast.storyteller, "items"))
    assert all(f" {n} " in cards for n in range(60))
    assert "ITEM 1 · CARD 3" in cards


@pytest.mark.parametrize("document", ["sheets", "cards", "badges", "sign-in", "slips", "pack"])
def test_a_long_name_is_wrapped_and_never_set_too_small_to_read(cast, document):
    name = "Maximiliana " + "von Hohenberg " * 7 + "Ende"
    merit = "Contacts " * 8 + "Ultimo"
    bring(
        cast.admin,
        f"Name,Player,Auspex,Merits,Powers\n{name},{'Jo ' * 20},1,{merit} 3,Heightened Senses",
    )
    Api(cast.admin).post("paper/invites/")
    pages = printed(cast.admin, document)
    sizes = []
    for page in pages:
        page.extract_text(visitor_text=lambda text, *more: text.strip() and sizes.append(more[-1]))
    assert min(sizes) >= 6.5
    # In a table, each line of the name is followed by that of the next column.
    assert (words(*pages).count("Hohenberg") >= 7) == (document != "cards")
    assert ("Ultimo" in words(*pages)) == (document == "sheets")


@pytest.mark.parametrize("public", ["", "https://larp.example"])
def test_codes_that_no_phone_can_open_are_warned_of(cast, settings, public):
    settings.PUBLIC_URL = public
    settings.ALLOWED_HOSTS = ["127.0.0.1"]
    cast.vampire("Ann", "brujah", cast.player)
    client = signed_in(cast.admin)
    here = {"Host": "127.0.0.1:8000"}
    paper = client.get(cast.url("print"), {"document": "badges"}, headers=here).content
    desk = client.get(cast.url("paper"), headers=here).text
    for text in (desk, words(*PdfReader(io.BytesIO(paper)).pages)):
        assert ("printed from 127.0.0.1 work only on this computer" in text) == (not public)
