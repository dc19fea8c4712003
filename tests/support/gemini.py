"""A loopback stand-in for Gemini, OpenAI, Anthropic and Ollama, behind their real clients.

Import the `gemini` fixture into a test module. It sets the address and the key in the environment,
for subprocesses too; the test picks the model (`SCRAPEMIND_MODEL=auto`, `gemini` or `openai:x`).
It refuses the requests that each service is documented to refuse, or not to support.
"""

import json
import math
import re
import threading
import zlib
from collections import defaultdict
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scrapemind.models.remote import throttle

KEY = "AQ.stand-in-key-0123456789"
_SHUT_DOWN = re.compile(r"/(gemini-(1\.5|2\.0)-[^:]*|embedding-001|text-embedding-004):")
_UNSUPPORTED = ("candidateCount", "frequencyPenalty", "presencePenalty")
_RPC = "type.googleapis.com/google.rpc."
_CHUNK = re.compile(r'<(chunk-\w+) number="(\d+)".*?>\n.*?\n\n(.*?)\n</\1>', re.DOTALL)


@dataclass
class Raw:
    """A reply as it goes over the wire. A body of None drops the connection."""

    body: dict | str | None
    status: int = 200


@dataclass
class Call:
    path: str
    body: dict
    headers: dict
    status: int = 0

    @property
    def prompt(self):
        if "messages" in self.body:
            return self.body["messages"][-1]["content"]
        return self.body["contents"][-1]["parts"][0]["text"]

    @property
    def schema(self):
        """The one that the reply is held to, as OpenAI and Anthropic are sent it."""
        held = self.body.get("response_format", {}).get("json_schema")
        return (held or self.body.get("output_config", {}).get("format", {})).get("schema")

    @property
    def tokens(self):
        return len(json.dumps(self.body)) // 4

    @property
    def texts(self):
        requests = self.body.get("requests", [])
        return [" ".join(part["text"] for part in r["content"]["parts"]) for r in requests]


def says(answer="", *quotes, verdict="answer", key="", yes_no="none"):
    """What a model writes. A quote is its text, or its chunk's number and its text."""
    quotes = [(1, quote) if isinstance(quote, str) else quote for quote in quotes]
    quotes = [{"chunk": number, "text": text} for number, text in quotes]
    reply = {"quotes": quotes, "verdict": verdict, "answer": answer, "key": key, "yes_no": yes_no}
    return json.dumps(reply)


def ended(reason, text=None):
    """A reply that stops for a `finishReason` such as SAFETY, RECITATION or MAX_TOKENS."""
    content = {"role": "model", "parts": [{"text": text}]} if text else {}
    return Raw({"candidates": [{"finishReason": reason, "content": content}]})


def blocked():
    return Raw({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})


def error(code, status, message="", details=()):
    body = {"code": code, "status": status, "message": message, "details": list(details)}
    return Raw({"error": body}, code)


def out_of_quota(quota, delay, limit=15):
    violation = {
        "quotaId": f"{quota}-FreeTier",
        "quotaDimensions": {"location": "global"},
        "quotaValue": str(limit),
    }
    details = [
        {"@type": _RPC + "RetryInfo", "retryDelay": f"{delay:g}s"},
        {"@type": _RPC + "QuotaFailure", "violations": [violation]},
    ]
    return error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", details)


def best_line(prompt):
    """The default model: it answers with the line that shares most words with the question."""
    asked = set(_words(prompt.rpartition("Question: ")[2]))
    lines = [
        (len(asked & set(_words(line))), int(number), line)
        for _, number, text in _CHUNK.findall(prompt)
        for line in re.split(r"\n|(?<=\.) ", text)
        if not line.startswith("#")
    ]
    shared, number, line = max(lines, default=(0, 1, ""))
    return says(line, (number, line)) if shared else says(verdict="absent")


class Clock:
    """Stands in for `time` in the throttle, so that minutes pass at once."""

    def __init__(self):
        self.now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class Gemini:
    """`replies` are served first, in turn: a model's text, a `Raw`, or a function of the prompt.

    `limits` are the free tier's. `calls` records every request. `window` is the tokens that
    Ollama's model can read, and a server that `is_old` knows neither `truncate` nor schemas.
    """

    def __init__(self):
        self.replies, self.calls, self.clock = [], [], Clock()
        self.limits = {
            "GenerateRequestsPerMinute": 15,
            "GenerateRequestsPerDay": 500,
            "GenerateContentInputTokensPerMinute": 250_000,
            "EmbedContentRequestsPerMinute": 100,
            "EmbedContentInputTokensPerMinute": 30_000,
            "EmbedContentRequestsPerDay": 1000,
        }
        self.window, self.is_old = 131_072, False
        self._spent = defaultdict(list)
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.service = self
        self.base = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    @property
    def embedded(self):
        return [text for call in self.calls if call.status == 200 for text in call.texts]

    def serve(self, call, key):
        with self._lock:
            self.calls.append(call)
            reply = self._reply(call, key)
            call.status = reply.status
            return reply

    def _reply(self, call, key):
        if refusal := self._objection(call, key):
            return refusal
        if self.replies and isinstance(self.replies[0], Raw):
            return self.replies.pop(0)
        if call.path.endswith(":batchEmbedContents"):
            return self._embed(call)
        if refusal := self._spend(
            GenerateRequestsPerDay=1,
            GenerateRequestsPerMinute=1,
            GenerateContentInputTokensPerMinute=call.tokens,
        ):
            return refusal
        reply = self.replies.pop(0) if self.replies else best_line
        text = reply(call.prompt) if callable(reply) else reply
        if call.path == "/api/chat":
            return self._ollama(call, text)
        shapes = {"/v1/chat/completions": completion, "/v1/messages": _message}
        return Raw(shapes.get(call.path, _candidate)(text, call.tokens, len(text) // 4))

    def _objection(self, call, key):
        if call.path == "/api/chat":
            return None
        if call.path.startswith("/v1beta/"):
            reason = {"@type": _RPC + "ErrorInfo", "reason": "API_KEY_INVALID"}
            wrong_key = error(400, "INVALID_ARGUMENT", "API key not valid.", [reason])
            return _gemini_objection(call) if key == KEY else wrong_key
        if key != KEY:
            return error(401, "invalid_api_key", f"Incorrect API key provided: {key}")
        if call.schema and self.is_old:
            return error(400, "invalid_request_error", "This response_format is unavailable.")
        if call.schema and not _is_strict(call.schema):
            return error(400, "invalid_request_error", "Invalid schema for response_format.")
        return None

    def _ollama(self, call, text):
        window = min(call.body["options"].get("num_ctx", 4096), self.window)
        if call.tokens > window and call.body.get("truncate") is False and not self.is_old:
            return Raw({"error": "the input length exceeds the context length"}, 400)
        counts = {"prompt_eval_count": min(call.tokens, window), "eval_count": len(text) // 4}
        message = {"role": "assistant", "content": text}
        return Raw({"message": message, "done": True, "done_reason": "stop"} | counts)

    def _embed(self, call):
        size = call.body["requests"][0].get("outputDimensionality", 3072)
        return self._spend(
            EmbedContentRequestsPerDay=len(call.texts),
            EmbedContentRequestsPerMinute=len(call.texts),
            EmbedContentInputTokensPerMinute=sum(len(text.encode()) // 4 for text in call.texts),
        ) or Raw({"embeddings": [{"values": _vector(text, size)} for text in call.texts]})

    def _spend(self, **costs):
        now = self.clock.now
        for quota, cost in costs.items():
            window = 60 if quota.endswith("Minute") else 86_400
            recent = [(at, spent) for at, spent in self._spent[quota] if at > now - window]
            if cost + sum(spent for _, spent in recent) > self.limits[quota]:
                # Like the real service, it names a short delay even when the day is spent.
                delay = math.ceil(recent[0][0] + 60 - now) if recent and window == 60 else 7
                return out_of_quota(f"{quota}PerProjectPerModel", delay, self.limits[quota])
        for quota, cost in costs.items():
            self._spent[quota].append((now, cost))
        return None


def completion(text, read=0, written=0, ending="stop"):
    message = {"role": "assistant", "content": text}
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return {"choices": [{"index": 0, "finish_reason": ending, "message": message}], "usage": usage}


def _message(text, read, written):
    """Anthropic's reply."""
    usage = {"input_tokens": read, "output_tokens": written}
    content = [{"type": "text", "text": text}]
    reply = {"id": "1", "type": "message", "role": "assistant", "model": "tiny"}
    return reply | {"content": content, "stop_reason": "end_turn", "usage": usage}


def _gemini_objection(call):
    if model := _SHUT_DOWN.search(call.path):
        return error(404, "NOT_FOUND", f"models/{model[1]} is not found for API version v1beta.")
    config, turns = call.body.get("generationConfig", {}), call.body.get("contents", [])
    faults = {f"{name} is not supported by this model.": name in config for name in _UNSUPPORTED}
    faults |= {
        "Minimum allowed deadline is 10s.": int(call.headers.get("x-server-timeout", 10)) < 10,
        "Requests ending with a model turn are not supported.": turns
        and turns[-1]["role"] == "model",
        "A response schema needs the MIME type application/json.": (
            "responseJsonSchema" in config and config.get("responseMimeType") != "application/json"
        ),
        "The content contains an empty part.": "" in call.texts,
        "At most 100 requests can be in one batch.": len(call.texts) > 100,
    }
    fault = next((words for words, applies in faults.items() if applies), None)
    return fault and error(400, "INVALID_ARGUMENT", fault)


def _is_strict(schema):
    if schema.get("type") != "object":
        return "items" not in schema or _is_strict(schema["items"])
    fields = schema["properties"]
    closed = schema.get("additionalProperties") is False and set(schema["required"]) == set(fields)
    return closed and all(map(_is_strict, fields.values()))


def _candidate(text, read, written):
    """The text comes in two content blocks, after one of reasoning."""
    parts = [
        {"text": 'Perhaps {"verdict": "absent"}.', "thought": True},
        {"text": text[:9]},
        {"text": text[9:], "thoughtSignature": "c2ln"},
    ]
    content = {"role": "model", "parts": parts}
    return {
        "candidates": [{"index": 0, "finishReason": "STOP", "content": content}],
        "usageMetadata": {
            "promptTokenCount": read,
            "candidatesTokenCount": written,
            "totalTokenCount": read + written,
        },
    }


def _words(text):
    return [word[:5] for word in re.findall(r"\w{4,}|\d+", text.lower())]


def _vector(text, size):
    """Hashed words, so that search finds something. Not of unit length, as from older models."""
    vector = [0.01] * size
    for word in _words(text):
        vector[zlib.crc32(word.encode()) % size] += 1
    return vector


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(self.path, body, {name.lower(): value for name, value in self.headers.items()})
        key = self.headers["x-goog-api-key"] or self.headers["x-api-key"]
        key = key or self.headers.get("Authorization", "").removeprefix("Bearer ")
        reply = self.server.service.serve(call, key)
        if reply.body is None:
            return
        is_json = isinstance(reply.body, dict)
        body = (json.dumps(reply.body) if is_json else reply.body).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json" if is_json else "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def gemini(isolated, monkeypatch):
    with Gemini() as service:
        monkeypatch.setenv("SCRAPEMIND_GEMINI_URL", service.base)
        monkeypatch.setenv("GOOGLE_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_API_BASE", f"{service.base}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_API_URL", service.base)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("OLLAMA_HOST", service.base)
        monkeypatch.setattr(throttle, "time", service.clock)
        yield service
