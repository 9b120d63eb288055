"""The API still offers all that each release did, but for what CHANGELOG.md takes back."""

import copy
import gzip
import json
from pathlib import Path

import pytest
from django.test import Client

RELEASES = sorted(x.parent for x in Path(__file__).parent.glob("*/openapi.json.gz"))
UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")
# Fields of requests that `shown` has replaced. Each has its upgrade step in CHANGELOG.md.
TAKEN_BACK = {
    f"{method} /api/v1/chronicles/{{chronicle_id}}/{route}.application/json.{field}: gone"
    for method, route, field in [
        ("patch", "actions/{id}/", "seen"),
        ("post", "scenes/{id}/combat/advance/", "turn"),
        ("post", "scenes/{id}/combat/advance/", "count"),
        ("post", "scenes/{id}/combat/back/", "turn"),
        ("post", "scenes/{id}/combat/back/", "count"),
    ]
}


def flat(node, spec):
    """One schema with its references followed, and its alternatives merged."""
    if ref := node.get("$ref"):
        return flat(spec["components"]["schemas"][ref.rpartition("/")[2]], spec)
    merged = {}
    for part in (flat(x, spec) for key in ("allOf", "oneOf") for x in node.get(key, [])):
        values = {"enum": merged.get("enum", []) + part["enum"]} if "enum" in part else {}
        merged |= part | values
    return merged | node


def narrowed(was, now):
    """What a request could send, and no longer may."""
    yield from (x for x in UPPER if x in now and now[x] < was.get(x, float("inf")))
    yield from (x for x in LOWER if x in now and now[x] > was.get(x, float("-inf")))
    if "enum" in now and not ("enum" in was and set(was["enum"]) <= set(now["enum"])):
        yield "enum"
    if was.get("nullable") and not now.get("nullable"):
        yield "nullable"
    yield from (f"requires {x}" for x in {*now.get("required", [])} - {*was.get("required", [])})


def loosened(was, now):
    """What a reply promised, and no longer does."""
    if now.get("nullable") and not was.get("nullable"):
        yield "nullable"
    yield from (f"omits {x}" for x in {*was.get("required", [])} - {*now.get("required", [])})


def breaks(old, new):
    def compare(was, now, where, changes):
        was = flat(was, old)
        now = flat(now, new)
        yield from (f"{where}: {x}" for x in ("type", "format") if was.get(x) != now.get(x))
        yield from (f"{where}: {x}" for x in changes(was, now))
        for key in ("items", "additionalProperties"):
            if isinstance(was.get(key), dict) and isinstance(now.get(key), dict):
                yield from compare(was[key], now[key], where, changes)
        for name, field in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from compare(field, now["properties"][name], f"{where}.{name}", changes)
            else:
                yield f"{where}.{name}: gone"

    def parts(operation):
        """What goes in and what comes out, each by a name."""
        asked = {f"{x['in']} {x['name']}": x for x in operation.get("parameters", [])}
        sent = {
            "properties": {name: x["schema"] for name, x in asked.items()},
            "required": [name for name, x in asked.items() if x.get("required")],
        }
        for kind, body in operation.get("requestBody", {}).get("content", {}).items():
            sent["properties"][kind] = body["schema"]
        got = {
            f"{status} {kind}": body.get("schema", {})
            for status, reply in operation["responses"].items()
            for kind, body in reply.get("content", {"": {}}).items()
        }
        return sent, {"properties": got}

    for path, methods in old["paths"].items():
        for method, was in methods.items():
            now = new["paths"].get(path, {}).get(method)
            where = f"{method} {path}"
            if not now or now["operationId"] != was["operationId"]:
                yield f"{where}: gone"
                continue
            for pair in zip(parts(was), parts(now), (narrowed, loosened), strict=True):
                yield from compare(*pair[:2], where, pair[2])


def released(folder):
    return json.loads(gzip.decompress((folder / "openapi.json.gz").read_bytes()))


@pytest.mark.parametrize("release", RELEASES, ids=lambda x: x.name)
def test_nothing_that_was_offered_is_taken_back(release):
    found = breaks(released(release), Client().get("/api/v1/schema/").json())
    assert [x for x in found if x not in TAKEN_BACK] == []


@pytest.mark.parametrize(
    ("component", "change", "found"),
    [
        ("Game", lambda x: x["properties"].pop("name"), ".name: gone"),
        ("Game", lambda x: x["properties"]["name"].update(type="integer"), ".name: type"),
        ("Game", lambda x: x["properties"]["name"].update(nullable=True), ".name: nullable"),
        ("GameRequest", lambda x: x["required"].append("xp"), "requires xp"),
        ("GameRequest", lambda x: x["properties"]["name"].update(maxLength=1), "maxLength"),
    ],
)
def test_a_break_would_be_found(component, change, found):
    new = copy.deepcopy(old := released(RELEASES[0]))
    change(new["components"]["schemas"][component])
    assert any(x.endswith(found) for x in breaks(old, new))
