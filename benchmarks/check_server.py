"""A small chat model behind an OpenAI-compatible endpoint on loopback, for `check_model.py`.

    python benchmarks/check_server.py HuggingFaceTB/SmolLM2-360M-Instruct 8765

It needs torch and transformers, which ScrapeMind does not. So small a model cannot keep to a JSON
form, so, like a server with a grammar, this one writes the JSON and lets the model fill in the
answer and then the quote. The verdict is always `answer`: the worst case for the check.
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

NAME, PORT = sys.argv[1], int(sys.argv[2])
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)
cache, cached = DynamicCache(), []


def sentence(text: str) -> str:
    """Continue the text greedily to the end of a sentence, reusing what was read before."""
    ids, written = tokenizer(text).input_ids, []
    shared = next((n for n, (a, b) in enumerate(zip(ids, cached, strict=False)) if a != b), None)
    kept = min(len(cached) if shared is None else shared, len(ids) - 1)
    if kept < len(cached):
        cache.crop(kept - len(cached))
    cached[:], pending = ids[:kept], ids[kept:]
    while len(written) < 40 and not re.search(r'[\n"]|\D\.$|\. ', tokenizer.decode(written)):
        with torch.inference_mode():
            output = model(torch.tensor([pending]), past_key_values=cache, logits_to_keep=1)
        cached.extend(pending)
        pending = [int(output.logits[0, -1].argmax())]
        if pending == [tokenizer.eos_token_id]:
            break
        written += pending
    return re.split(r'[\n"]|(?<=\.) ', tokenizer.decode(written).strip())[0]


def reply(prompt: str) -> str:
    """The rules and the tags are left out: they only confuse a model of this size."""
    messages = [{"role": "user", "content": re.sub(r"</?chunk-.*>\n?", "", prompt)}]
    start = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    answer = sentence(start)
    quote = sentence(f'{start}{answer} The exact sentence in the text is: "')
    return json.dumps({"verdict": "answer", "answer": answer, "quotes": [{"text": quote}]})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": reply(request["messages"][-1]["content"])}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        self.wfile.write(json.dumps({"choices": [choice]}).encode())


HTTPServer(("127.0.0.1", PORT), Handler).serve_forever()
