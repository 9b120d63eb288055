from django.urls import path

from web.chronicle.api.catalogue import (
    Clan,
    ConditionEntry,
    Discipline,
    GearEntry,
    Power,
    Traits,
    viewset,
)
from web.chronicle.api.chronicles import Chronicles, Introductions, Log, Webhooks
from web.chronicle.api.terms import Terms
from web.chronicle.pages import catalogue, chronicles, clauses, terms
from web.common.api import routes
from web.common.pages import Urls

site_pages: Urls = [
    path("", chronicles.start, name="start"),
    path("chronicles/", chronicles.chronicles, name="chronicles"),
    path("chronicles/new/", chronicles.new_chronicle, name="new-chronicle"),
]
chronicle_pages: Urls = [
    path("settings/", chronicles.settings, name="settings"),
    path("settings/discord/", chronicles.webhook, name="webhook"),
    path("about/", chronicles.introduction, name="introduction"),
    path("house-rules/", chronicles.house_rules, name="house-rules"),
    path("catalogue/", catalogue.browse, name="catalogue"),
    path("catalogue/<slug:kind>/", catalogue.edit, name="new-listing"),
    path("catalogue/<slug:kind>/<str:slug>/", catalogue.edit, name="listing"),
    path("catalogue/<slug:kind>/<str:slug>/restore/", catalogue.restore, name="restore-figures"),
    path("catalogue/<slug:kind>/<str:slug>/<slug:part>/", clauses.edit, name="new-clause"),
    path("catalogue/<slug:kind>/<str:slug>/<slug:part>/<slug:key>/", clauses.edit, name="clause"),
    path("words/", terms.browse, name="terms"),
    path("words/new/", terms.edit, name="new-term"),
    path("words/<slug:slug>/edit/", terms.edit, name="term"),
    path("log/", chronicles.log, name="log"),
]
site_api = routes(chronicles=Chronicles)
chronicle_api: Urls = [
    *routes(
        log=Log,
        clans=viewset("clans", Clan),
        disciplines=viewset("disciplines", Discipline),
        powers=viewset("powers", Power),
        traits=Traits,
        terms=Terms,
        condition_entries=viewset("conditions", ConditionEntry),
        gear=viewset("gear", GearEntry),
    ),
    path(
        "introduction/",
        Introductions.as_view({"get": "read", "patch": "write"}),
        name="introduction",
    ),
    path("discord/", Webhooks.as_view({"get": "read", "patch": "write"}), name="discord"),
]
