"""Tell the page that was asked for from a wall, an error page or a shell that awaits its scripts.

Words alone never condemn a page, since an article may be about any of these. It must also have
little else to say.
"""

import re
from typing import NamedTuple

from scrapemind.page import Document, PageStatus, Problem
from scrapemind.reading.html.content.linked_data import Thing
from scrapemind.reading.html.parse.layout import LayoutLine
from scrapemind.reading.html.parse.styles import OWN_FRAMES
from scrapemind.reading.html.parse.tree import Tree


class Diagnosis(NamedTuple):
    status: PageStatus = "ok"
    problem: Problem | None = None
    why: str = ""
    needs_browser: bool = False


def _phrases(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_BOT_TITLE = _phrases(
    r"(?:just a moment|one moment,? please|attention required|access (?:to this page has been )?"
    r"denied|security check(?:point)?|robot check|are you (?:a )?(?:robot|human)|robot or human|"
    r"pardon our interruption|(?:human|bot) verification|verification required|client challenge|"
    r"request (?:rejected|blocked)|ddos-guard|captcha|(?:403 )?forbidden|"
    r"making sure you're not a bot|checking your browser.*)\W*"
)
_BOT_TEXT = _phrases(
    r"(?:verify(?:ing)?|confirm|prove|make sure)(?: that)? you(?: are|'re) (?:a human|human|not a "
    r"(?:ro)?bot)|checking (?:your browser|if the site connection)|unusual traffic from your|"
    r"enable javascript and cookies to continue|you have been blocked|incapsula incident|"
    r"press (?:&|and) hold to confirm|complete the (?:security check|captcha) to|"
    r"enable js and disable any ad ?blocker"
)
_CHALLENGE = (
    "#challenge-form, #challenge-running, #px-captcha, [src*='captcha-delivery.com'],"
    " iframe[src*=_Incapsula_], script[src*='challenge-platform/h/'][src*=orchestrate]"
)
_CAPTCHA = ".g-recaptcha, .h-captcha, .cf-turnstile"
_GATE = _phrases(
    r"(?:sorry\W*)?(?:before you continue(?: to .{1,30})?|age (?:verification|gate)|"
    r"are you (?:over |at least |of legal )?(?:18|19|21|drinking age)\b.{0,30}|"
    r".{0,40}(?:not |un)available in your (?:region|country|location)|"
    r"(?:your |this )?browser (?:is )?(?:not |no longer |un)supported|unsupported browser|"
    r"(?:please )?(?:enable cookies|cookies (?:are )?(?:required|disabled)))\W*"
)
_OUTAGE = _phrases(
    r"(?:(?:oops|whoops|sorry|error|http|429|50\d)\W*){0,3}(?:something(?: has)? (?:went|gone) "
    r"wrong|(?:internal )?server error|service (?:temporarily )?unavailable|bad gateway|"
    r"gateway time-?out|too many requests|database error|error establishing a \w+ connection|"
    r"application error\b.*|an (?:unexpected )?error (?:has )?occurred|"
    r"we(?:'ll| will) be (?:right back|back (?:soon|shortly))|briefly unavailable for .*|"
    r"(?:(?:this |the )?(?:web)?site (?:is )?|we(?:'re| are) )?(?:currently |temporarily )?"
    r"(?:down for|under(?:going)?) (?:scheduled )?maintenance)\W*"
)
_SIGN_IN_TITLE = _phrases(
    r"(?:please |member |account |customer )?(?:(?:sign|log) ?-?(?:in|on)\b|anmeld|connexion|"
    r"iniciar sesi|welcome back|authentication required|password (?:required|protected))"
)
_SIGN_IN_TEXT = _phrases(
    r"(?:sign|log) ?in (?:or \w+(?: \w+)? )?to (?:continue|view|see|read|access)|"
    r"(?:must|need to|have to) be (?:signed|logged) in to (?:continue|view|see|read|access)|"
    r"content is password.protected"
)
_PAYWALL = _phrases(
    r"(?:subscribe|register|sign (?:in|up)|log ?in|upgrade|become a|create an? (?:free )?account)"
    r"[^.]{0,40} to (?:(?:continue|keep) reading|read on\b|"
    r"(?:read|unlock|view) (?:the (?:full|rest|whole)|this (?:article|story|post)))|"
    r"to (?:continue|keep) reading[^.]{0,30}(?:subscri|sign|log|regist)|"
    r"(?:article|story|post|content) is (?:only )?(?:available |reserved |exclusive )?(?:only )?"
    r"(?:for|to) (?:pa\w+ |premium )?(?:subscribers|members)|"
    r"(?:reached|used) (?:all )?your (?:\w+ ){0,3}(?:free articles|article limit)|"
    r"available to \w+ members only|already a subscriber\? (?:log|sign) ?in|"
    r"réservée? aux abonnés|exklusiv für abonnenten"
)
_MISSING = _phrases(
    r"(?:(?:oops|whoops|sorry|uh.oh|error|http|404|410)\W*){0,4}(?:404|"
    r"(?:(?:the|this|that) )?(?:(?:page|file|product|article|content|post) )?"
    r"(?:(?:that )?you(?:'re| are| were)? (?:looking for|requested) )?"
    r"(?:(?:was |is )?not found|(?:can(?:no|')t|could(?: no|n')t) be found|does(?: no|n')t exist|"
    r"no longer exists)|(?:this )?page (?:is(?: no|n')t|is no longer) available|"
    r"we (?:can(?:no|')t|could(?: no|n')t) (?:seem to )?find (?:that|this|the) page.*|"
    r"nothing (?:was )?found|seite nicht gefunden|page (?:introuvable|non trouvée)|"
    r"p[aá]gina n[oã][on]? (?:encontrada|trovata))(?:\W*(?:error|404)){0,2}\W*"
)
_WAITING = _phrases(
    r"^(?:loading|please wait)(?: \w+){0,2}\W*$|\{\{[\w .]+\}\}|^redirecting\b|"
    r"(?:you are|you're|you will be) (?:not |being |automatically )*redirected|"
    r"(?:enable|requires?|turn on|needs?) javascript|"
    r"javascript (?:is|must be) (?:required|disabled|enabled)"
)
_APP_ROOT = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, app-root, [data-reactroot],"
    " [ng-app], [ng-view], main, [role=main], #content, #main"
)
_EMBEDDED = "embed[src], object[data], iframe[src]:not(noscript *, [hidden], [height='0'])"
_NAMED_PARTS = (
    "html, body, body :is(main, div, section, form, input, button, img, iframe), script[src]"
)
_NAMED_CHECK = _phrases(
    r"captcha|turnstile|geetest|(?<![a-z])(?:verif(?:y|ication)|challenge|human|waf|anti-?bot|"
    r"bot-?check|ddos)(?![a-z])"
)
_NAMED_MISSING = _phrases(r"(?<!\S)(?:(?:error|page)[-_]?404|(?:page[-_]?)?not[-_]?found)(?!\S)")
_NAMED_OUTAGE = _phrases(r"(?<!\S)(?:maintenance(?:[-_](?:page|mode))?|error[-_]?50\d)(?!\S)")
# The number at either end of a title, set off from its words: not "Room 404" or "404 Main Street".
_STATUS = (
    r"{0} ?[-–—:|.,(（] ?\D+|\D+[-–—:|(（] ?{0}[)）]?|(?:fehler|erreur|errore?|erro|ошибка) {0}\D*"
)
_STATUS_404, _STATUS_50X = _phrases(_STATUS.format("404")), _phrases(_STATUS.format("50[0234]"))
_REQUEST_ID = _phrases(r"\b(?:ID|ref|reference)\W{1,3}(?=[\da-f-]*[a-f])[\da-f-]{16,}")
_WAY_THROUGH = """form:not(header *, footer *) :is(button:not([type=button]), input[type=submit]),
    body:not(:has(main)) :is([type=checkbox]:not([disabled]), a[class*=btn], a[class*=button])"""
_ASKS_FOR_PASSWORD = (
    "input[type=password]:not(header *, aside *, footer *, [hidden] *, [id*=hidden] *)"
)
_UNSEEN = ":is([hidden], [style*=':none'], [style*=':hidden'])"
_SPINNER = f":is([class*=spinner], [class~=loader]):empty:not({_UNSEEN}, {_UNSEEN} *, button *)"
_BARE_CHARS = 300
_BARE_LINKS = 3
_BARE_ELEMENTS = 300
_SHELL_CHARS = 200
_NOTICE_CHARS = 700
_TEASER_CHARS = 2500


def judge(
    tree: Tree, document: Document, lines: list[LayoutLine], things: list[Thing]
) -> Diagnosis:
    lines = [line for line in lines if line.kind not in ("gone", "image")]
    size = sum(len(line.text) for line in lines if line.main)
    if size > _TEASER_CHARS:
        return Diagnosis()
    heading = next((line.text for line in lines if line.tag == "h1" or line.kind == "heading"), "")
    titles = [heading, *re.split(r" [|–—·:-]+ ", document.title[:300])]
    if size < _SHELL_CHARS and not heading:
        titles += [line.text for line in lines if line.main][:1]
    notices = [line.text for line in lines if len(line.text) < 300 and line.kind != "code"]
    if size <= _NOTICE_CHARS and (verdict := _notice(tree, titles, notices, size)):
        return verdict
    if (
        size <= _BARE_CHARS
        and not document.documents
        and (verdict := _by_shape(tree, titles, lines))
    ):
        # Shape is weaker evidence than words, so scripts get their turn, unless to pass a check.
        return verdict._replace(needs_browser=bool(tree.scripts) and verdict.why != "a bot check")
    is_paid = any(str(t.get("isAccessibleForFree")).lower() == "false" for t in things)
    if is_paid or any(map(_PAYWALL.search, notices)):
        return Diagnosis("partial", "wall", "the start of an article behind a paywall")
    if document.documents and all(line.kind == "heading" for line in lines if line.main):
        return Diagnosis()  # The document is the page, and is read with it.
    return _shell(tree, lines, size)


def _notice(tree: Tree, titles: list[str], notices: list[str], size: int) -> Diagnosis | None:
    """A page that stands in for the one that was asked for."""
    is_bare = sum(map(len, notices)) <= _NOTICE_CHARS
    has_form = tree.css_matches("textarea, input[type=email]")
    asks_proof = is_bare and not has_form and any(map(_BOT_TEXT.search, notices))
    if (
        asks_proof
        or any(map(_BOT_TITLE.fullmatch, titles[:2]))
        or (is_bare and tree.css_matches(_CHALLENGE))
        or (size < _SHELL_CHARS and _is_only_a_captcha(tree))
    ):
        return Diagnosis("unreadable", "wall", "a bot check")
    if any(map(_MISSING.fullmatch, titles)):
        return Diagnosis("unreadable", "soft_404", "a notice that the page does not exist")
    if any(map(_OUTAGE.fullmatch, titles)):
        return Diagnosis("unreadable", "empty", "a notice of an outage")
    if any(map(_GATE.fullmatch, titles)):
        return Diagnosis("unreadable", "wall", "a gate that asks for consent, an age or the like")
    is_titled = any(map(_SIGN_IN_TITLE.match, titles))
    is_demanded = any(map(_SIGN_IN_TEXT.search, notices))
    has_password = tree.css_matches("input[type=password]")
    if is_titled + is_demanded + has_password >= 2 or (is_demanded and size < _SHELL_CHARS):
        status: PageStatus = "unreadable" if is_titled or size < _SHELL_CHARS else "partial"
        return Diagnosis(status, "wall", "a sign-in form")
    return None


def _by_shape(tree: Tree, titles: list[str], lines: list[LayoutLine]) -> Diagnosis | None:
    """The same in any language: a few words, and markup that its makers name in English."""
    if not lines or any(line.main and line.kind in ("table", "code", "item") for line in lines):
        return None
    names = " ".join(
        value
        for node in tree.css(_NAMED_PARTS)[:_BARE_ELEMENTS]
        for name, value in node.attributes.items()
        if value and name in ("id", "class", "action", "src", "name")
    )
    if any(map(_STATUS_404.fullmatch, titles)) or _NAMED_MISSING.search(names):
        return Diagnosis("unreadable", "soft_404", "a notice that the page does not exist")
    text = " ".join(line.text for line in lines)
    if len(text) > _BARE_CHARS or len(tree.tags("a")) > _BARE_LINKS:
        return None
    if _NAMED_OUTAGE.search(names) or any(map(_STATUS_50X.fullmatch, titles)):
        return Diagnosis("unreadable", "empty", "a notice of an outage")
    if tree.css_matches(_ASKS_FOR_PASSWORD):
        return Diagnosis("unreadable", "wall", "a sign-in form")
    if tree.css_matches("textarea, input:is([type=email], [type=search]), [aria-expanded], nav"):
        return None
    targets = " ".join(node.attrs.sget("href") for node in tree.tags("a"))
    if _NAMED_CHECK.search(f"{names} {targets}") or _REQUEST_ID.search(text):
        return Diagnosis("unreadable", "wall", "a bot check")
    states_nothing = not any(map(str.isdigit, text.replace("18", "").replace("21", "")))
    if states_nothing and tree.css_matches(_WAY_THROUGH) and not tree.css_matches("article"):
        return Diagnosis("unreadable", "wall", "a few words and a button that leads on")
    return None


def _is_only_a_captcha(tree: Tree) -> bool:
    fields = "textarea, input:not([type=hidden], [type=submit], [type=checkbox])"
    return tree.css_matches(_CAPTCHA) and not tree.css_matches(fields)


def _shell(tree: Tree, lines: list[LayoutLine], size: int) -> Diagnosis:
    prose = sum(len(line.text) - line.link_chars for line in lines)
    has_frames = tree.css_matches(OWN_FRAMES)
    if has_frames and prose < _SHELL_CHARS:
        return Diagnosis(
            "partial" if prose else "unreadable", "needs_browser", "a set of frames", True
        )
    has_only_titles = all(line.kind == "heading" for line in lines if line.main)
    if lines and has_only_titles and tree.css_matches(_EMBEDDED):
        return Diagnosis("partial", "unsupported", "a title over an embedded document")
    if not tree.scripts:
        return Diagnosis() if lines else Diagnosis("unreadable", "empty", "a page with no text")
    is_waiting = size < _SHELL_CHARS and any(_WAITING.search(line.text) for line in lines)
    if not lines or is_waiting or (size <= _NOTICE_CHARS and _has_empty_root(tree)):
        status: PageStatus = "unreadable" if size < _SHELL_CHARS else "partial"
        return Diagnosis(status, "needs_browser", "a shell that scripts fill in", True)
    if size < _SHELL_CHARS and not prose:
        return Diagnosis("partial", "needs_browser", "only links, and scripts", True)
    if size < _SHELL_CHARS and tree.css_matches(_SPINNER):
        return Diagnosis("partial", "needs_browser", "a few words and a sign to wait", True)
    # It may be a short page that is whole, but a browser's look is worth its cost.
    return Diagnosis(needs_browser=size <= _NOTICE_CHARS and _has_empty_slot(tree))


def _has_empty_root(tree: Tree) -> bool:
    return any(not node.text(strip=True) for node in tree.css(_APP_ROOT)[:20] if node.tag != "a")


def _has_empty_slot(tree: Tree) -> bool:
    """A container that awaits its content. An empty `span` or `p` with an id is only an anchor."""
    slots = """:is(div, section, ul, table)[id]:empty, tbody:empty, [aria-busy=true],
        :is([class*=skeleton], [class*=spinner]):empty"""
    is_component = ("-" in (node.tag or "") for node in tree.css("body :empty"))
    return tree.css_matches(slots) or any(is_component)
