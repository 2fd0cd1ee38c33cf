"""One question to the language model, with a deadline and a circuit breaker."""

import json
import logging
import re
from collections.abc import Mapping
from http import HTTPStatus
from time import monotonic
from typing import Any

import urllib3

from grading.content.llm.server import Server

logger = logging.getLogger(__name__)

# For how long this process leaves a server alone once it was slow, down or refusing.
PAUSE_SECONDS = 5 * 60
MAX_ANSWER_BYTES = 1024**2
# These speak of one question, such as one too long for the model, and not of the server.
OF_THE_QUESTION = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
# A server reads marks such as <|im_end|> and [INST] as the end of a turn, wherever they stand.
_CONTROL_MARK = re.compile(r"<(?=\S)|\[(?=/?[A-Z_]{3})")

_paused_until: dict[Server, float] = {}


class NoAnswer(Exception):
    """Its message is written here, since a server's own can quote the key or the question."""


def ask(
    server: Server, task: str, material: Mapping[str, Any], fields: Mapping[str, Any], tokens: int
) -> dict[str, Any]:
    """The model's answer, or an empty one. `fields` are JSON schemas, which a server may ignore.

    Only `task` instructs. What people wrote or said goes in `material`, as JSON.
    """
    if monotonic() < _paused_until.get(server, 0):
        return {}
    quoted = json.dumps(material, ensure_ascii=False)
    quoted = _CONTROL_MARK.sub(lambda mark: f"\\u{ord(mark[0]):04x}", quoted)
    answer_format = {"name": "answer", "strict": True, "schema": object_schema(fields)}
    question = {
        "model": server.model,
        "messages": [{"role": "system", "content": task}, {"role": "user", "content": quoted}],
        "response_format": {"type": "json_schema", "json_schema": answer_format},
        "temperature": 0,
        "max_tokens": tokens,
    }
    try:
        return _content(_post(server, json.dumps(question).encode()))
    except NoAnswer as cause:
        _paused_until[server] = monotonic() + PAUSE_SECONDS
        why = str(cause)
        logger.warning("The language model %s, and is left for %d seconds.", why, PAUSE_SECONDS)
        return {}


def tokens_for(text: str, most: int) -> int:
    """Enough to say it twice in any language. A small model can repeat itself without end."""
    return min(most, 50 + 2 * len(text))


def object_schema(fields: Mapping[str, Any]) -> dict[str, Any]:
    required = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": dict(fields), **required}


def _post(server: Server, question: bytes) -> bytes:
    deadline, body = monotonic() + server.timeout_seconds, b""
    key = {"Authorization": f"Bearer {server.key}"} if server.key else {}
    try:
        # urllib3 takes no proxy from the environment, so a talk goes to this address alone.
        with (
            urllib3.PoolManager() as pool,
            pool.request(
                "POST",
                f"{server.url.rstrip('/')}/chat/completions",
                body=question,
                headers={"Content-Type": "application/json", **key},
                timeout=urllib3.Timeout(total=server.timeout_seconds),
                retries=False,
                redirect=False,
                preload_content=False,
            ) as response,
        ):
            if response.status in OF_THE_QUESTION:
                logger.warning("The language model refused a question with %d.", response.status)
                return b""
            if response.status != HTTPStatus.OK:
                raise NoAnswer(f"answered with status {response.status}")
            # The timeout starts anew with each byte, and some gateways send spaces while they wait.
            while piece := response.read1(MAX_ANSWER_BYTES):
                body += piece
                if monotonic() > deadline or len(body) > MAX_ANSWER_BYTES:
                    raise NoAnswer("did not finish its answer")
    except (urllib3.exceptions.HTTPError, OSError) as error:
        raise NoAnswer(f"gave no answer ({type(error).__name__})") from None
    return body


def _content(body: bytes) -> dict[str, Any]:
    try:
        content = json.loads(json.loads(body)["choices"][0]["message"]["content"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}
