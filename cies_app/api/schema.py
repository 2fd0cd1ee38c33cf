"""The OpenAPI schema. It is written ahead of time, since its generator's settings are global."""

import json
from pathlib import Path

from rest_framework.request import Request
from rest_framework.response import Response

from cies_app.api.framework.base import Endpoint

FILE = Path(__file__).with_name("openapi.json")


class Schema(Endpoint):
    permission_classes = []
    rate_limited = False

    def get(self, request: Request) -> Response:
        root = request.build_absolute_uri(request.path).removesuffix(f"/{FILE.name}")
        return Response({**json.loads(FILE.read_bytes()), "servers": [{"url": root}]})
