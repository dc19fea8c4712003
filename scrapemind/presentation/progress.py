"""A job's latest step, in words and as a share of the whole."""

from scrapemind.progress import Stage, Step

STAGES: dict[Stage, str] = {
    "download": "Downloading",
    "fetch": "Fetching",
    "render": "Rendering in a browser",
    "embed": "Indexing",
    "wait": "Waiting",
    "search": "Searching",
    "answer": "Answering",
    "crawl": "Crawling",
    "export": "Exporting",
}


def amount(step: Step) -> str:
    """How far the step is. Batches and questions are counted in its detail already."""
    if step.done is None or not step.total or step.stage in ("embed", "answer"):
        return ""
    if step.stage == "download":
        return f"{step.done / 1e6:,.0f} of {step.total / 1e6:,.0f} MB"
    if step.stage == "wait":
        return f"{step.total - step.done:.0f} s"
    return f"{step.done:,.0f} of {step.total:,.0f}{' pages' * (step.stage == 'crawl')}"


def share_done(step: Step) -> float | None:
    return min(step.done / step.total, 1) if step.done is not None and step.total else None
