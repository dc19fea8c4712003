"""`crawl`: from a URL or a scope file to a site that can be asked."""

import re
import threading
from contextlib import nullcontext
from pathlib import Path

from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.page_types import host_of
from scrapemind.progress import Progress, silent
from scrapemind.settings import Settings
from scrapemind.sites.records import site_named, stored_scope
from scrapemind.sites.running import run_context, run_site
from scrapemind.sites.scope.definition import Scope, load_scope
from scrapemind.sites.scope.rules import Rules, folder_of
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store import Store
from scrapemind.store.crawls import RunKind


def crawl(
    url_or_scope_file: str | Path,
    *,
    name: str | None = None,
    max_pages: int | None = None,
    delay: float | None = None,
    embed: bool = True,
    dry_run: bool = False,
    retry_failed: bool = False,
    cluster: str | None = None,
    stop: threading.Event | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> CrawlSummary:
    """Crawl the folder of a URL, the scope in a TOML file, or a stored site by its name.

    A crawl that was cut off resumes; after one that finished, every page is checked for changes.
    `dry_run` reads only robots.txt, the sitemaps and the seeds, and stores nothing.
    `retry_failed` fetches only the URLs that failed. `stop` ends the run from another thread.
    """
    with Store(settings) as store:
        scope, typed = _scope_for(store, str(url_or_scope_file), name)
        scope = scope.replace(max_pages=max_pages, delay=delay, **scope.reading(store.settings))
        if retry_failed:
            site_named(store, scope.name)
        with (
            nullcontext() if dry_run else store.site_lock(scope.name),
            run_context(store, cluster, stop, progress, embed) as context,
        ):
            _refuse_clash(store, scope)
            kind: RunKind = "retry" if retry_failed else "crawl"
            return run_site(context, scope, kind, typed_urls=typed, dry_run=dry_run)


def scope_toml(
    name_or_url: str,
    *,
    name: str | None = None,
    max_pages: int | None = None,
    delay: float | None = None,
    settings: Settings | None = None,
) -> str:
    """The scope of a stored site, or the one that a URL implies, as the start of a scope file."""
    with Store(settings) as store:
        scope = _scope_for(store, name_or_url, name)[0]
        scope = scope.replace(max_pages=max_pages, delay=delay, **scope.reading(store.settings))
    return scope.replace(allow=Rules(scope).roots).to_toml()


def _scope_for(store: Store, target: str, name: str | None) -> tuple[Scope, list[str]]:
    """The scope, and the URL as it was typed if the scope comes from one."""
    target = target.strip()
    if target.lower().endswith(".toml") and not target.lower().startswith(urls.WEB):
        if store.settings.foreign_urls:
            raise UsageError("Local files are not read here. Give a web address.")
        scope = load_scope(Path(target).expanduser())
        return _named(scope, name or scope.name), []
    if stored := stored_scope(store, target):
        return _named(stored, name or stored.name), []
    typed = urls.from_user(target, files=False)
    if not typed.startswith(urls.WEB):
        raise UsageError(
            "Only http and https URLs can be crawled. Serve the folder, and crawl that."
        )
    scope = _named(Scope(seeds=[urls.stored_name(typed)]), name)
    stored = stored_scope(store, scope.name)
    return _joined(stored, scope) if stored else scope, [typed]


def _joined(stored: Scope, typed: Scope) -> Scope:
    """A URL that takes in a stored site adds to it. Its redaction and denials must not lapse."""
    (seed,) = typed.seeds
    if seed in stored.seeds:
        return stored
    if not any(Rules(typed).judge(old).allowed for old in stored.seeds):
        return typed
    allow = list(dict.fromkeys([*Rules(stored).roots, folder_of(seed)]))
    return stored.replace(seeds=[seed, *stored.seeds], allow=allow)


def _named(scope: Scope, name: str | None) -> Scope:
    """By default a site is named for its host and folder, as in `docs.python.org-3`."""
    implied = re.sub(r"[^\w.]+", "-", urls.bare(folder_of(scope.seeds[0])))[:80].strip("-.")
    return scope.replace(name=(name or "").strip() or implied)


def _refuse_clash(store: Store, scope: Scope) -> None:
    """A slip must not empty a site, nor leave personal data in one that is meant to have none."""
    stored = stored_scope(store, scope.name)
    if not stored or not store.crawl_tables(site_named(store, scope.name)).has_versions():
        return
    rules = Rules(scope)
    same_site = any(rules.judge(seed).allowed for seed in stored.seeds)
    edited = scope.allow or scope.allow_regex or len(scope.seeds) > 1
    if not same_site and not (
        edited and {*map(host_of, stored.seeds)} & {*map(host_of, scope.seeds)}
    ):
        raise UsageError(
            f"The name {stored.name} is taken by the crawl of {stored.seeds[0]}. "
            "Choose another name, or forget that site first."
        )
    if set(scope.redact) - set(stored.redact):
        raise UsageError(
            f"{stored.name} was stored without that redaction, so its pages and their history "
            "still hold the data. Forget the site, then crawl it again."
        )
