"""The API against its own OpenAPI schema. FUZZ=200 in the environment looks harder."""

import json
import os
import re

import pytest
import schemathesis
from django.test import Client
from django.urls import resolve
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from requests import Request
from schemathesis import GenerationMode, checks
from schemathesis.core.failures import FailureGroup

from tests.access.test_every_url import TABLES
from tests.access.tour import Tour, undone

pytestmark = pytest.mark.slow
EXAMPLES = int(os.environ.get("FUZZ", 3))
checks.load_all_checks()
CHECKS = checks.CHECKS.get_by_names(
    [
        "not_a_server_error",
        "status_code_conformance",
        "content_type_conformance",
        "response_headers_conformance",
        "response_schema_conformance",
    ]
)


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(Client().get("/api/v1/schema/").json())


def locate(schema, tour, row):
    """The row's operation, and the ids in its path."""
    match = resolve(row.url(tour.world))
    operation = schema["/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", match.route)][row.method]
    return operation, {name: str(value) for name, value in match.kwargs.items()}


def departures(case, reply):
    headers = {name: [value] for name, value in reply.items()}
    sent = Request(case.method, "http://testserver" + reply.request["PATH_INFO"]).prepare()
    response = schemathesis.Response(reply.status_code, headers, reply.getvalue(), sent, 0, False)
    try:
        case.validate_response(response, checks=CHECKS)
    except FailureGroup as found:
        return {f"{case.operation.label}: {x.title}: {x.message[:300]}" for x in found.exceptions}
    return set()


def plain(data):
    return json.loads(json.dumps(data, default=lambda x: str(getattr(x, "pk", x))))


def fuzz(tour, row, operation, ids):
    """Made-up ids find nothing, so half of the cases keep some of the row's own values."""
    modes = [operation.as_strategy(generation_mode=mode) for mode in GenerationMode]
    real = plain(row.data)
    who = (tour.let_in(row) or ["admin"])[-1]
    kept = st.just(real) | st.fixed_dictionaries({}, optional={k: st.just(real[k]) for k in real})

    faults = set()

    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(st.one_of(modes), kept)
    def check(case, kept):
        if row.method == "get":
            case.query = (case.query or {}) | kept
        elif isinstance(case.body, dict) and case.media_type == "application/json":
            case.body = case.body | kept
        case.path_parameters = ids
        sent = case.as_transport_kwargs("http://testserver")
        del sent["cookies"]
        ready = Request(**sent).prepare()
        key = {name: x for name, x in ready.headers.items() if name == "Idempotency-Key"}
        body = ready.body or b""
        kind = ready.headers.get("Content-Type", "")
        with undone():
            reply = tour.be(who).generic(case.method, ready.path_url, body, kind, headers=key)
            faults.update(departures(case, reply))

    check()
    return faults


@pytest.mark.parametrize("table", sorted(set(TABLES) - {"site", "manual"}))  # which are only pages
def test_no_500_and_no_departure_from_the_schema(db, schema, table):
    tour = Tour(table)
    fuzzed = set()
    faults = set()
    for row in (row for row in tour.rows if row.name.startswith("api:")):
        operation, ids = locate(schema, tour, row)
        for who in ("anonymous", "other", "owner", "admin"):
            faults |= departures(operation.Case(path_parameters=ids), tour.visit(row, who))
        if operation.label not in fuzzed:
            fuzzed.add(operation.label)
            faults |= fuzz(tour, row, operation, ids)
    assert fuzzed
    assert not faults, "\n".join(sorted(faults))


def test_the_reference_shows_what_an_action_takes_and_gives(db):
    page = Client().get("/api/v1/docs/", {"of": "clashes"}).text
    preview = next(x for x in page.split("<details") if "/clashes/preview/" in x)
    assert "<code>contestants[].willpower</code>" in preview
    assert "<code>contestants[].chance</code>" in preview


def test_the_reference_is_kept_apart_for_each_topic_and_language(db):
    def routes(topic, language):
        page = Client().get("/api/v1/docs/", {"of": topic}, headers={"Accept-Language": language})
        return page.text.partition('id="routes"')[2]

    assert "/boons/" in routes("boons", "en")
    assert "/boons/" not in routes("clashes", "en") + routes("no such topic", "en")
    assert ">Answers 200" in routes("boons", "en")
    assert ">Answers 200" not in routes("boons", "pt-br")
