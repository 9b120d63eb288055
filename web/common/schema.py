"""Adds to the OpenAPI schema what all routes have in common."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter


def _json(description: str, **properties: Any) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


TEXT = {"type": "string"}
REFUSAL = {"type": "object", "properties": {"code": TEXT, "message": TEXT}}
READING = {
    "400": _json("Malformed. Messages come by field."),
    "401": _json("No valid token or session.", detail=TEXT),
    "403": _json("Not your role.", detail=TEXT),
    "404": _json("Absent, or not yours to see.", detail=TEXT),
}
WRITING = {
    "409": _json("Already decided, or edited since you read it.", detail=TEXT),
    "413": _json("Too large.", detail=TEXT),
    "415": _json("Not a format that this route reads.", detail=TEXT),
    "422": _json("The game's rules refuse.", refusals={"type": "array", "items": REFUSAL}),
    "429": _json("Too many tries.", detail=TEXT),
}
ONCE = OpenApiParameter(
    "Idempotency-Key",
    location="header",
    description="A repeat with the same key has no second effect, and gets the first answer.",
)


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        return [ONCE] if self.method == "POST" else []

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            errors = READING if self.method == "GET" else READING | WRITING
            operation["responses"] = errors | operation["responses"]
        return operation


def without_limits_on_replies(result: dict[str, Any], **generator: Any) -> dict[str, Any]:
    """Limits are on what one request may send. A balance is a sum, and may pass them."""
    for name, component in result["components"]["schemas"].items():
        is_request = name.endswith("Request") and name != "Request"
        for field in () if is_request else component.get("properties", {}).values():
            for limit in ("minimum", "maximum", "maxLength"):
                field.pop(limit, None)
    return result
