"""The API's OpenAPI schema, and a page to read it on."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

from web.common.pages import show

Json = dict[str, Any]
LIMITS = ("format", "minimum", "maximum", "maxLength", "maxItems", "default")
MAX_DEPTH = 3


@cache
def _schema() -> Json:
    """It takes a second to make, and anybody may ask for it."""
    with translation.override(None):  # it is kept for every reader
        made: Json = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return made


def _resolved(shape: Json) -> Json:
    shape = shape | next(iter(shape.get("allOf", ())), {})
    named: dict[str, Json] = _schema()["components"]["schemas"]
    return shape | named.get(shape.get("$ref", "").split("/")[-1], {})


def _field(name: str, shape: Json, required: bool) -> Json:
    facts = [shape.get("type", "any"), *(f"{x} {shape[x]}" for x in LIMITS if x in shape)]
    facts += [
        x for x, holds in (("nullable", shape.get("nullable")), ("required", required)) if holds
    ]
    # A choice's description is followed by its values, which are shown anyway.
    about = shape.get("description", "").partition("* `")[0]
    values = shape.get("enum") or shape.get("items", {}).get("enum")
    return {"name": name, "facts": facts, "about": about, "values": values}


def _fields(shape: Json, within: str = "") -> Iterator[Json]:
    """Flat, with nested ones named as `contestants[].character`."""
    shape = _resolved(shape)
    for name, inner in shape.get("properties", {}).items():
        inner = _resolved(inner)
        path = within + name
        yield _field(path, inner, name in shape.get("required", ()))
        if path.count(".") < MAX_DEPTH:
            items = inner.get("items")
            yield from _fields(items or inner, f"{path}[]." if items else f"{path}.")


def _body(message: Json) -> Json:
    content = message.get("content", {})
    shapes = [x["schema"] for x in content.values()]
    return {"kinds": list(content), "fields": list(_fields(shapes[0])) if shapes else []}


def _route(method: str, path: str, operation: Json) -> Json:
    query = [x for x in operation.get("parameters", ()) if x["in"] == "query"]
    return {
        "method": method.upper(),
        "path": path,
        "about": operation.get("description", ""),
        "query": [_field(x["name"], x["schema"] | x, x.get("required", False)) for x in query],
        "takes": _body(operation.get("requestBody", {})),
        "gives": {code: _body(x) for code, x in operation["responses"].items() if code < "300"},
    }


@cache
def _schema_file() -> bytes:
    with translation.override(None):
        return bytes(OpenApiJsonRenderer().render(_schema(), renderer_context={}))


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_schema_file(), OpenApiJsonRenderer.media_type)


def reference(request: HttpRequest) -> HttpResponse:
    listed = [(m, path, x) for path, one in _schema()["paths"].items() for m, x in one.items()]
    topics = sorted({tag for route in listed for tag in route[2]["tags"]})
    asked = request.GET.get("of", "characters")
    topic = asked if asked in topics else ""  # or strangers could fill the cache with made-up ones
    routes = (_route(*route) for route in listed if topic in route[2]["tags"])  # unless cached
    answers = {code: x for route in listed for code, x in route[2]["responses"].items()}
    return show(
        request,
        "home/reference.html",
        topic=topic,
        topics=topics,
        routes=routes,
        errors=sorted((code, x["description"]) for code, x in answers.items() if code >= "400"),
    )
