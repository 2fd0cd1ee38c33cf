"""Writes cies_app/api/openapi.json from the endpoints. Run it after changing one.

python -m scripts.write_openapi
"""

import json
import os
import re
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from typing import Any

import django

OPTIONS = {"COMPONENT_SPLIT_REQUEST": True, "ENUM_GENERATE_CHOICE_DESCRIPTION": False}
ERROR = {
    "type": "object",
    "description": "A sentence in `detail`, or a list of sentences under each field's dotted path.",
    "properties": {"detail": {"type": "string"}},
}
BINARY = {"type": "string", "format": "binary"}
FILES = {
    "video": ("The playback copy. It honours Range.", ("video/*", "audio/*")),
    "poster": ("A still of the recording.", ("image/jpeg",)),
    "slide_picture": ("The slide that is shown at that second.", ("image/jpeg",)),
    "comment_recording": ("A spoken comment, once its `voice` is `ready`.", ("audio/mp4",)),
    "captions": ("The transcript as captions.", ("text/vtt",)),
}
BEGIN = {"post": ("Begin a tus upload.", 201, ["Upload-Length", "Upload-Metadata"])}
# By method: what it does, its status and the headers that it takes, the first being required.
TUS = {
    "new_upload": BEGIN,
    "new_practice_upload": {"post": ("Begin a tus upload of a practice run.", *BEGIN["post"][1:])},
    "upload": {
        "head": ("How much has arrived.", 200, []),
        "patch": (
            "Send bytes. After the last, CIES-Receipt names the submission.",
            204,
            ["Upload-Offset", "Upload-Checksum"],
        ),
        "delete": ("Discard an unfinished upload.", 204, []),
    },
}
CONVERTERS = {
    "UUIDConverter": {"type": "string", "format": "uuid"},
    "IntConverter": {"type": "integer"},
}


def routes() -> Iterator[tuple[str, Any]]:
    """Each pattern under api/v1/, with its route from there."""
    from django.urls import URLResolver

    from cies_app import urls

    def walk(patterns: Any, above: str) -> Iterator[tuple[str, Any]]:
        for each in patterns:
            if isinstance(each, URLResolver):
                yield from walk(each.url_patterns, above + str(each.pattern))
            elif above.startswith("api/v1/") and each.name != "api_schema":
                yield above.removeprefix("api/v1") + str(each.pattern), each

    return walk(urls.urlpatterns, "")


def parameter(name: str, where: str, schema: Any, required: bool = False) -> dict[str, Any]:
    return {"name": name, "in": where, "required": required, "schema": schema}


def path_parameters(pattern: Any) -> list[dict[str, Any]]:
    from cies_app.services.results.spreadsheets import MEDIA_TYPES

    def kind_of(name: str, converter: Any) -> dict[str, Any]:
        choices = {"enum": list(MEDIA_TYPES)} if name == "kind" else {}
        return CONVERTERS.get(type(converter).__name__, {"type": "string", **choices})

    converters = pattern.pattern.converters.items()
    return [parameter(name, "path", kind_of(name, each), True) for name, each in converters]


def file_response(media_types: tuple[str, ...]) -> dict[str, Any]:
    return {"description": "", "content": {each: {"schema": BINARY} for each in media_types}}


def relayed(name: str) -> dict[str, dict[str, Any]]:
    if name in FILES:
        about, media_types = FILES[name]
        return {"get": {"description": about, "responses": {"200": file_response(media_types)}}}
    version = parameter("Tus-Resumable", "header", {"type": "string", "enum": ["1.0.0"]}, True)
    operations: dict[str, dict[str, Any]] = {}
    for method, (about, status, headers) in TUS[name].items():
        taken = [
            parameter(header, "header", {"type": "string" if place else "integer"}, not place)
            for place, header in enumerate(headers)
        ]
        operations[method] = {
            "description": about,
            "parameters": [version, *taken],
            "responses": {str(status): {"description": ""}},
        }
    if "patch" in operations:
        piece = {"application/offset+octet-stream": {"schema": BINARY}}
        operations["patch"]["requestBody"] = {"content": piece}
    return operations


def inspector(shape: Any) -> Any:
    from drf_spectacular.openapi import AutoSchema
    from drf_spectacular.utils import OpenApiResponse

    from cies_app.api.framework.base import Paging

    class Inspector(AutoSchema):
        def get_request_serializer(self) -> Any:
            return shape.takes

        def get_response_serializers(self) -> Any:
            row = shape.pages or shape.lists
            body = row(many=True) if row else shape.gives
            return {shape.status: OpenApiResponse(body, "Done.")}

        def get_override_parameters(self) -> Any:
            return [shape.query] if shape.query else []

        def get_serializer_name(self, serializer: Any, direction: Any) -> str:
            area = "Teaching" if ".teaching." in type(serializer).__module__ else ""
            return area + type(serializer).__name__

        def get_auth(self) -> Any:
            return []

        def _get_paginator(self) -> Any:
            return Paging() if shape.pages else None

    return Inspector()


def described(pattern: Any, registry: Any) -> dict[str, dict[str, Any]]:
    operations, endpoint = {}, pattern.callback.cls
    for method in ("get", "post", "put", "patch", "delete"):
        if handler := getattr(endpoint, method, None):
            schema = inspector(handler.shape)
            schema.view = endpoint(request=None)
            operations[method] = schema.get_operation("/x/", "x/", "/", method, registry)
            if handler.shape.sends:
                operations[method]["responses"] = {"200": file_response(handler.shape.sends)}
    return operations


def schema() -> dict[str, Any]:
    from drf_spectacular.plumbing import ComponentRegistry, normalize_result_object
    from drf_spectacular.settings import patched_settings

    registry, paths = ComponentRegistry(), {}
    refusal = {"$ref": "#/components/responses/Refusal"}
    for route, pattern in routes():
        name = pattern.name.removeprefix("api_")
        with patched_settings(OPTIONS):
            operations = relayed(name) if name in FILES | TUS else described(pattern, registry)
        for method, operation in operations.items():
            operation |= {"operationId": f"{method}_{name}", "tags": [route.split("/")[1]]}
            operation["responses"]["4XX"] = refusal
        route = re.sub(r"<\w+:(\w+)>", r"{\1}", route)
        paths[route] = {"parameters": path_parameters(pattern), **operations}
    refused = {"description": "Refused.", "content": {"application/json": {"schema": ERROR}}}
    return {
        "openapi": "3.0.3",
        "info": {"title": "CIES", "version": "1"},
        "security": [{"token": []}],
        "paths": normalize_result_object(paths),
        "components": {
            **normalize_result_object(registry.build({})),
            "responses": {"Refusal": refused},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def written(value: Any, depth: int = 3) -> str:
    """A line for each operation and each shape, so that a change reads as one."""
    if not (depth and isinstance(value, dict)):
        return json.dumps(value)
    entries = (f"{json.dumps(key)}: {written(each, depth - 1)}" for key, each in value.items())
    return "{\n" + ",\n".join(entries) + "}"


def main() -> None:
    with TemporaryDirectory() as data:
        os.environ.update(CIES_DATA=data, DJANGO_SETTINGS_MODULE="cies_app.standalone.settings")
        django.setup()
        from cies_app.api.schema import FILE

        FILE.write_text(written(schema()) + "\n")


if __name__ == "__main__":
    main()
