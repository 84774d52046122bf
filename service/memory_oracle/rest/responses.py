"""Responses with the headers that all of ours have."""

import hashlib
import json
from http import HTTPStatus

from fastapi import Response

from memory_oracle.base.errors import ErrorCode, Problem

JSON = "application/json"
PROBLEM_JSON = "application/problem+json"


def response(
    body: bytes, media_type: str = JSON, status: int = 200, cache_control: str | None = None
) -> Response:
    """One that may be cached gets a tag, which changes exactly when its bytes do."""
    headers = {"x-content-type-options": "nosniff", "cache-control": cache_control or "no-store"}
    if cache_control:
        headers["etag"] = f'"{hashlib.blake2b(body, digest_size=12).hexdigest()}"'
    return Response(body, status, headers, media_type)


def problem_response(problem: Problem) -> Response:
    status = problem.code.http_status
    document = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": problem.code.label,
        "detail": problem.detail,
        "field": problem.field,
    }
    refusal = response(json.dumps(document).encode(), PROBLEM_JSON, status)
    if problem.retry_after:
        refusal.headers["retry-after"] = str(problem.retry_after)
    if problem.code is ErrorCode.UNAUTHORIZED:
        refusal.headers["www-authenticate"] = "Bearer"
    return refusal
