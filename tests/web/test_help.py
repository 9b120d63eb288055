"""The manual in docs/, as the site serves it and as GitHub shows it."""

import ast
import html
import re
from urllib.parse import urljoin, urlsplit

import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from rulebook.rulesets.rules import RULESETS, load
from tests.access.table import World
from tests.access.test_every_url import TABLES, routes
from tests.access.tour import Tour, is_page
from tests.cast import Cast, signed_in
from web.common.tags import terms_in
from web.help import manual
from web.help.sections import FOR_PLAYERS, SECTIONS

DOCS = settings.ASSETS / "docs"
README = settings.ASSETS / "README.md"
FOR_EVERYBODY = [DOCS / f"{name}.md" for name in manual.FOR_EVERYBODY]
MAX_WORDS = 12_000
MARKERS = {"_", "gettext", "gettext_lazy", "gettext_noop", "ngettext", "pgettext", "pgettext_lazy"}
THE_MANUAL_ITSELF = {"manual", "chapter", "site-manual", "site-chapter"}


def help_on(page):
    return re.search(r'<a class="help" href="([^"]+)"', page.text)[1]


def anchors(name):
    return [x.anchor for x in manual.chapter(name).headings]


@pytest.mark.sqlite_only
def test_every_page_has_a_section_of_its_own(db):
    without = set()
    for table in TABLES:
        with transaction.atomic():
            tour = Tour(table)
            for row in tour.rows:
                if row.method != "get" or row.name in SECTIONS.keys() | THE_MANUAL_ITSELF:
                    continue
                for who in tour.let_in(row)[-1:]:
                    reply = tour.visit(row, who)
                    if is_page(reply) and 'class="help"' in reply.text:
                        without.add(reply.resolver_match.view_name)
            transaction.set_rollback(True)
    assert not without - SECTIONS.keys(), (
        f"Not in web/help/sections.py: {without - SECTIONS.keys()}"
    )


def test_the_mapping_names_only_pages_and_headings_that_exist():
    pages = {name for name, _method in routes(get_resolver().url_patterns)}
    assert (SECTIONS | FOR_PLAYERS).keys() - pages == set()
    sections = {f"{name}#{anchor}" for name in manual.NAMES for anchor in anchors(name)}
    assert {*SECTIONS.values(), *FOR_PLAYERS.values()} - sections == set()


def test_help_on_one_page_depends_on_what_the_reader_does_there(db):
    cast = Cast()
    for member, heading in (
        (cast.player, '<h2 id="play-at-a-game">'),
        (cast.storyteller, '<h2 id="run-a-scene">'),
    ):
        client = signed_in(member)
        link = help_on(client.get(cast.url("tonight")))
        assert urlsplit(link).fragment in heading
        chapter = client.get(link).text
        assert heading in chapter
        assert f'href="{cast.url("tonight")}"' in chapter  # the tabs lead back


def test_somebody_who_cannot_sign_in_gets_help(db):
    World()
    link = help_on(Client().get("/sign-in/"))
    assert link == "/manual/players/#sign-in"
    assert '<h2 id="sign-in">' in Client().get(link).text


@pytest.mark.parametrize("name", ["absent", "images", "..%2FREADME", "players.md"])
def test_nothing_but_the_manual_is_served(db, name):
    assert Client().get(f"/manual/{name}/").status_code == 404


def test_a_reader_of_another_language_is_told_that_it_is_in_english(db):
    def is_told(language):
        return (
            "manual-language" in Client().get("/manual/club/", HTTP_ACCEPT_LANGUAGE=language).text
        )

    assert is_told("pt-BR")
    assert not is_told("en-US")


def test_every_link_and_picture_works_on_the_site(db):
    assert {x.stem for x in DOCS.glob("*.md")} == set(manual.NAMES)
    client = Client()
    paths = ["/manual/", *(f"/manual/{name}/" for name in manual.NAMES)]
    pages = {path: client.get(path).text for path in paths}
    broken = []
    for path, page in pages.items():
        main = page[page.index("<main") : page.index("</main>")]
        for link in re.findall(r'<a [^>]*href="([^"]+)"', main):
            target = urlsplit(urljoin(path, link))
            if target.scheme:
                continue
            anchor = f'id="{target.fragment or "main"}"'
            if pages.get(target.path, "").count(anchor) != 1:
                broken.append(f"{path}: {link}")
        for source in re.findall(r'<img src="([^"]+)"', main):
            with_picture = client.head(source)
            if not with_picture["Content-Type"].startswith("image/"):
                broken.append(f"{path}: {source}")
    assert not broken, "\n".join(broken)


def test_every_link_works_in_the_repository():
    broken = []
    for path in [*settings.ASSETS.glob("*.md"), *DOCS.glob("*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", path.read_text(encoding="utf-8")):
            file, _, anchor = link.partition("#")
            target = (path.parent / file).resolve() if file else path
            into_docs = anchor and target.parent == DOCS and target.exists()
            if not target.exists() or (into_docs and anchor not in anchors(target.stem)):
                broken.append(f"{path.name}: {link}")
    assert not broken, "\n".join(broken)


def test_tables_are_drawn_and_html_is_only_text(settings, tmp_path):
    settings.ASSETS = tmp_path
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "x.md").write_text(
        "# X\n\n<b>x</b> [log](../LOG.md)\n\n| a |\n|---|\n| 1 |"
    )
    drawn = manual.chapter.__wrapped__("x").html
    assert "<p>&lt;b&gt;x&lt;/b&gt; log</p>" in drawn
    assert "<td>1</td>" in drawn


def plain(label):
    return " ".join(html.unescape(label).replace("’", "'").split()).removeprefix("+ ")


def labels_of_the_product():
    found = []
    for path in (settings.ASSETS / "templates").rglob("*.html"):
        text = path.read_text(encoding="utf-8")
        found += [label for _quote, label in re.findall(r"""_\((["'])(.+?)\1\)""", text)]
        found += re.findall(r"{% blocktranslate.*?%}(.*?){%", text, re.DOTALL)
    for package in ("web", "chronicles", "characters", "conflicts", "rulebook"):
        for path in (settings.ASSETS / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKERS:
                    found += [x.value for x in node.args if isinstance(x, ast.Constant)]
    return {plain(str(x)) for x in found}


def test_what_the_manual_puts_in_bold_is_a_label_on_the_screens():
    known = labels_of_the_product()
    unknown = [
        f"{path.name}: {label}"
        for path in [README, *FOR_EVERYBODY]
        for bold in re.findall(r"\*\*(.+?)\*\*", path.read_text(encoding="utf-8"), re.DOTALL)
        for label in bold.split("→")
        if plain(label) not in known
    ]
    assert not unknown, "\n".join(unknown)


def test_the_manual_stays_short():
    assert sum(len(x.read_text(encoding="utf-8").split()) for x in FOR_EVERYBODY) <= MAX_WORDS


def test_help_in_a_chronicle_leads_to_the_words(cast):
    client = signed_in(cast.player)
    chapter = client.get(help_on(client.get(cast.url("tonight"))))
    assert f'href="{cast.url("terms")}"' in chapter.text


def test_the_words_that_a_page_lists_exist():
    rulesets = [load(x) for x in RULESETS]
    templates = [x.read_text() for x in (settings.ASSETS / "templates").rglob("*.html")]
    lists = re.findall(r'_meanings.html" with words="([^"]+)"', "".join(templates))
    asked = " ".join(lists).split()
    assert "critical" in asked
    assert [x for x in asked if not any(terms_in(x, rules) for rules in rulesets)] == []
    assert [x.name for x in terms_in("damage", load("lotn"))] == [
        "Normal damage",
        "Aggravated damage",
    ]
