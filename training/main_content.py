"""Fit the classifier of main content. Needs PyTorch, which ScrapeMind itself does not.

    python training/main_content.py PAGES.jsonl.xz --folds 5    cross-validate, by domain
    python training/main_content.py PAGES.jsonl.xz              fit, and write the package's weights

Each line of the file has a page's `id`, `url`, `html` and reference text, `main_content`. The
shipped weights were fitted on part of the dev split of WCXB v1.0 (Murrough Foley, CC BY 4.0).
"""

import argparse
import json
import lzma
import random
import re
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from scrapemind import urls
from scrapemind.reading.html import structured
from scrapemind.reading.html.content import classifier
from scrapemind.reading.html.content.features import Features, features_of
from scrapemind.reading.html.content.metadata import describe
from scrapemind.reading.html.parse.links import Links
from scrapemind.reading.html.parse.tree import parse

WEIGHTS = Path(classifier.__file__).with_name("main_content.npz")
WIDTH, WORD_WIDTH = 32, 12
MIN_DOMAINS = 25
"""A word must be used by this many sites, so that no one site is learnt by heart."""
EPOCHS, RATE, DECAY, WORD_DROPOUT = 6, 2e-3, 0.1, 0.5
RECALL_WEIGHT = 4.0


@dataclass
class Example:
    domain: str
    features: Features
    sizes: np.ndarray
    """Words in each line."""
    labels: np.ndarray
    """The share of each line's words that the reference text has."""
    wanted: int
    """Words in the reference text."""


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def label(lines: list[list[str]], reference: list[str]) -> np.ndarray:
    """Match lines to the reference, each of whose words can be claimed once.

    Long lines go first, since they cannot match by chance; then short ones, nearest to those first.
    """
    places = defaultdict(list)
    for size in (1, 2, 3):
        for at in range(len(reference) - size + 1):
            places[tuple(reference[at : at + size])].append(at)
    free, labels = np.ones(len(reference), bool), np.zeros(len(lines), np.float32)

    def claim(line: list[str]) -> float:
        size, claimed, matched, last = min(len(line), 3), [], set(), -1
        for n in range(len(line) - size + 1):
            found = [at for at in places.get(tuple(line[n : n + size]), ())[:50] if free[at]]
            if found:
                last = next((at for at in found if at > last), found[0])
                claimed += range(last, last + size)
                matched.update(range(n, n + size))
        share = len(matched) / len(line)
        if share < 0.35:
            return 0
        free[claimed] = False
        return share

    for n in sorted(range(len(lines)), key=lambda n: -len(lines[n])):
        if len(lines[n]) >= 8:
            labels[n] = claim(lines[n])
    sure = np.flatnonzero(labels > 0.5) if labels.max() > 0.5 else np.array([len(lines) // 2])
    short = [n for n, line in enumerate(lines) if 0 < len(line) < 8]
    for n in sorted(short, key=lambda n: (len(lines[n]) < 3, np.abs(sure - n).min())):
        labels[n] = claim(lines[n])
    return labels


def example(page: dict) -> Example | None:
    tree = parse(page["html"])
    links = Links(tree, "https://example.com/")
    layout = structured(tree, links, set())
    lines = [line for line in layout.lines if line.kind != "gone"]
    if not lines:
        return None
    texts, reference = [words(line.text) for line in lines], words(page["main_content"])
    return Example(
        urls.host(page["url"]).removeprefix("www."),
        features_of(layout, lines, describe(tree, links, []).title),
        np.array([len(text) for text in texts], np.float32),
        label(texts, reference),
        len(reference),
    )


def vocabulary_of(examples: list[Example]) -> dict[str, int]:
    by_domain = defaultdict(set)
    for page in examples:
        by_domain[page.domain].update(page.features.words)
    counts = Counter(word for used in by_domain.values() for word in used)
    common = sorted(word for word, n in counts.items() if n >= MIN_DOMAINS and len(word) < 20)
    return {word: n for n, word in enumerate(["", *common])}


def initial_weights(features: Features, vocabulary_size: int) -> dict[str, torch.Tensor]:
    shapes = {"line": (features.lines.shape[1] + WORD_WIDTH, WIDTH), "score": (WIDTH, 1)}
    for n in range(classifier.ROUNDS):
        shapes[f"box{n}"] = (WIDTH + features.boxes.shape[1] + WORD_WIDTH, WIDTH)
        shapes[f"context{n}"] = (7 * WIDTH, WIDTH)
    weights = {"words": torch.randn(vocabulary_size, WORD_WIDTH) * 0.02}
    for name, (rows, columns) in shapes.items():
        weights[name] = torch.randn(rows, columns) * 0.7 / rows**0.5
        weights[f"{name}_bias"] = torch.zeros(columns)
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


def loss_of(logits: torch.Tensor, page: Example) -> torch.Tensor:
    """Cross-entropy, in which long lines count for more, plus a smooth F-measure of the page."""
    sizes, labels = torch.from_numpy(page.sizes), torch.from_numpy(page.labels)
    emphasis = sizes**0.7 + 0.1
    entropy = torch.nn.functional.binary_cross_entropy_with_logits(
        logits, labels, emphasis / emphasis.sum(), reduction="sum"
    )
    kept = logits.sigmoid() * sizes
    common, wanted = (kept * labels).sum(), (sizes * labels).sum()
    return entropy - (1 + RECALL_WEIGHT) * common / (RECALL_WEIGHT * wanted + kept.sum() + 1)


def fit(examples: list[Example], vocabulary: dict[str, int]) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    order = random.Random(0)
    # A reference that is mostly absent from the HTML would teach that nothing is content.
    usable = [page for page in examples if page.sizes @ page.labels > 0.4 * page.wanted]
    pages = [
        (
            page,
            {k: torch.tensor(v) for k, v in classifier.inputs(page.features, vocabulary).items()},
        )
        for page in usable
    ]
    weights = initial_weights(examples[0].features, len(vocabulary))
    optimiser = torch.optim.AdamW(weights.values(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, total_steps=EPOCHS * len(pages), pct_start=0.1, anneal_strategy="linear"
    )
    for _ in range(EPOCHS):
        order.shuffle(pages)
        for page, inputs in pages:
            known = (torch.rand(len(vocabulary), 1) > WORD_DROPOUT) / (1 - WORD_DROPOUT)
            logits = classifier.logits(torch, weights | {"words": weights["words"] * known}, inputs)
            optimiser.zero_grad()
            loss_of(logits, page).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
            optimiser.step()
            schedule.step()
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}


def held_out_logits(examples: list[Example], folds: int) -> list[np.ndarray]:
    """Each page's scores from a fit that saw no page of its domain."""
    fold_of = [zlib.crc32(page.domain.encode()) % folds for page in examples]
    scores = {}
    for fold in range(folds):
        others = [page for page, n in zip(examples, fold_of, strict=True) if n != fold]
        vocabulary = vocabulary_of(others)
        weights = fit(others, vocabulary)
        for n, page in enumerate(examples):
            if fold_of[n] == fold:
                scores[n] = classifier.logits(
                    np, weights, classifier.inputs(page.features, vocabulary)
                )
    return [scores[n] for n in range(len(examples))]


def report(examples: list[Example], scores: list[np.ndarray]) -> None:
    """Words count here only in their place, so these run a little under bag-of-words figures."""
    for threshold in (0.05, 0.1, 0.2, 0.3, 0.5):
        rows = []
        for page, logits in zip(examples, scores, strict=True):
            kept = page.sizes * (logits > np.log(threshold / (1 - threshold)))
            common, got = kept @ page.labels, max(kept.sum(), 1)
            recall = min(common / page.wanted, 1)
            rows.append((common / got, recall, 2 * common / (got + page.wanted), recall < 0.8))
        figures = "precision {:.3f}  recall {:.3f}  F1 {:.3f}  lossy {:.3f}"
        print(f"threshold {threshold:.2f} ", figures.format(*np.mean(rows, axis=0)))


def load(path: Path) -> list[dict]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pages", type=Path)
    parser.add_argument("--folds", type=int, help="cross-validate, and write nothing")
    parser.add_argument("--without", type=Path, help="pages to leave out, by their id")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    left_out = {page["id"] for page in load(arguments.without)} if arguments.without else set()
    pages = [page for page in load(arguments.pages) if page["id"] not in left_out]
    examples = [made for page in pages if (made := example(page))]
    if arguments.folds:
        report(examples, held_out_logits(examples, arguments.folds))
        return
    vocabulary = vocabulary_of(examples)
    weights = {name: w.astype(np.float16) for name, w in fit(examples, vocabulary).items()}
    np.savez_compressed(WEIGHTS, vocabulary=list(vocabulary), **weights)
    print(f"Wrote {WEIGHTS}, from {len(examples)} pages and {len(vocabulary)} words.")


if __name__ == "__main__":
    main()
