"""A loopback stand-in for Gemini, and for an OpenAI-compatible server, behind the real clients.

Import the `gemini` fixture into a test module. It sets the address and the key in the environment,
for subprocesses too; the test picks the model (`SCRAPEMIND_MODEL=auto`, `gemini` or `openai:x`).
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
    status: int = 0

    @property
    def prompt(self):
        if "messages" in self.body:
            return self.body["messages"][-1]["content"]
        return self.body["contents"][-1]["parts"][0]["text"]

    @property
    def texts(self):
        requests = self.body.get("requests", [])
        return [" ".join(part["text"] for part in r["content"]["parts"]) for r in requests]


def says(answer="", *quotes, verdict="answer", key=""):
    """What a model writes. A quote is its text, or its chunk's number and its text."""
    quotes = [(1, quote) if isinstance(quote, str) else quote for quote in quotes]
    quotes = [{"chunk": number, "text": text} for number, text in quotes]
    return json.dumps({"quotes": quotes, "verdict": verdict, "answer": answer, "key": key})


def ended(reason, text=None):
    """A reply that stops for a `finishReason` such as SAFETY, RECITATION or MAX_TOKENS."""
    content = {"role": "model", "parts": [{"text": text}]} if text else {}
    return Raw({"candidates": [{"finishReason": reason, "content": content}]})


def blocked():
    return Raw({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})


def error(code, status, message="", details=()):
    body = {"code": code, "status": status, "message": message, "details": list(details)}
    return Raw({"error": body}, code)


def out_of_quota(quota, delay):
    details = [
        {"@type": _RPC + "RetryInfo", "retryDelay": f"{delay:g}s"},
        {"@type": _RPC + "QuotaFailure", "violations": [{"quotaId": f"{quota}-FreeTier"}]},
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

    `limits` are the free tier's. `calls` records every request.
    """

    def __init__(self):
        self.replies, self.calls, self.clock = [], [], Clock()
        self.limits = {
            "GenerateRequestsPerMinute": 15,
            "GenerateRequestsPerDay": 500,
            "EmbedContentRequestsPerMinute": 100,
            "EmbedContentInputTokensPerMinute": 30_000,
            "EmbedContentRequestsPerDay": 1000,
        }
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
        openai = call.path.endswith("/chat/completions")
        if key != KEY and openai:
            return error(401, "invalid_api_key", f"Incorrect API key provided: {key}")
        if key != KEY:
            reason = {"@type": _RPC + "ErrorInfo", "reason": "API_KEY_INVALID"}
            return error(400, "INVALID_ARGUMENT", "API key not valid.", [reason])
        if self.replies and isinstance(self.replies[0], Raw):
            return self.replies.pop(0)
        if call.path.endswith(":batchEmbedContents"):
            return self._embed(call)
        if refusal := self._spend(GenerateRequestsPerDay=1, GenerateRequestsPerMinute=1):
            return refusal
        reply = self.replies.pop(0) if self.replies else best_line
        text = reply(call.prompt) if callable(reply) else reply
        tokens = len(json.dumps(call.body)) // 4, len(text) // 4
        return Raw(completion(text, *tokens) if openai else _candidate(text, *tokens))

    def _embed(self, call):
        if len(call.texts) > 100:
            return error(400, "INVALID_ARGUMENT", "At most 100 requests can be in one batch.")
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
                return out_of_quota(f"{quota}PerProjectPerModel", delay)
        for quota, cost in costs.items():
            self._spent[quota].append((now, cost))
        return None


def completion(text, read=0, written=0, ending="stop"):
    message = {"role": "assistant", "content": text}
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return {"choices": [{"index": 0, "finish_reason": ending, "message": message}], "usage": usage}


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
        call = Call(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        bearer = self.headers.get("Authorization", "").removeprefix("Bearer ")
        reply = self.server.service.serve(call, self.headers.get("x-goog-api-key", bearer))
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
        monkeypatch.setattr(throttle, "time", service.clock)
        yield service
