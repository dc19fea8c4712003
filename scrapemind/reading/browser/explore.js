// Bringing on what a page shows only when asked, and the commands that ScrapeMind gives a page.
// Each `yield` waits until the page has come to rest. `PRESSING` tells that a press comes next.
const PRESSING = "pressing";
const unread = new Set();
const met = new WeakSet();
let rules, deadline, presses, isGuarded, blockedRequests, steps, result;

const isOutOfTime = () => performance.now() > deadline;
const mayPress = (control) => presses < rules.presses && !isOutOfTime() && isHarmless(control);
const leaveUnread = (control) => unread.add(`what "${labelOf(control).slice(0, 60)}" shows`);

// From here on the page can only fetch.
function* guardPresses() {
  if (isGuarded) return;
  isGuarded = true;
  yield PRESSING;
  window.open = () => null;
  WebSocket.prototype.send = () => {};
}

// Gives whether the page tried to send something or to leave, which was stopped.
async function* press(control) {
  presses++;
  yield* guardPresses();
  const blocked = blockedRequests;
  beginAction();
  // Some libraries choose a tab when the button goes down.
  if (isTab(control)) control.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
  control.click();
  await nextFrame();
  yield;
  return blockedRequests > blocked;
}

async function* loadMore() {
  const pattern = new RegExp(rules.more, "i");
  const spent = new Set();
  for (let button; (button = moreButtons(pattern).find((other) => !spent.has(other))); ) {
    met.add(wrapped(button));
    if (rules.declaredOnly || !mayPress(button)) {
      spent.add(button);
      if (!button.matches(DISCLOSURE)) leaveUnread(button); // That has its turn later.
      continue;
    }
    const before = document.body.innerText.length + wordsOf(button).length;
    const wasStopped = yield* press(button);
    if (document.body.innerText.length <= before) {
      spent.add(button);
      if (wasStopped) leaveUnread(button);
    }
  }
}

const outermost = (nodes) => {
  const distinct = [...new Set(nodes)];
  return distinct
    .filter((node) => !distinct.some((other) => other !== node && other.contains(node)))
    .sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
};

// The nodes that the last press wrote. `before` is the page's text until then.
const newlyWritten = (control, before) => {
  const label = labelOf(control);
  const changed = mutations
    .flatMap(({ type, target, addedNodes }) => (type === "childList" ? [...addedNodes] : [target]))
    .filter((node) => node.isConnected && wordsOf(node) && !control.contains(node))
    .map((node) => (node instanceof Element ? node : node.parentElement))
    .filter(isInContent)
    .map((element) => {
      // A value that a tab changes means nothing without the words around it.
      const around = element.closest(isTab(control) ? "[role=tabpanel]" : "p, li, tr");
      const whole = around ?? element.closest(":not(span, b, strong, em)");
      return whole.contains(control) ? element : whole;
    });
  // A page may draw the control and its neighbours again, along with what is new.
  const newParts = (node) => {
    const words = wordsOf(node);
    if (before.includes(words.toLowerCase())) return [];
    if (node instanceof Text || !words.includes(label)) return [node];
    const isRedrawn = node.contains(control) || node.querySelector(`${BUTTON}, ${TAB}`);
    return isRedrawn ? [...node.childNodes].flatMap(newParts) : [node];
  };
  return outermost(changed).flatMap((node) =>
    node.contains(control) || !control.isConnected ? newParts(node) : [node],
  );
};

// What a control reveals is put after this element: a tab's open panel, or a disclosure's title.
const placeOf = (control) => {
  let place = control;
  if (isTab(control)) place = control.closest("[role=tablist], ul") ?? control.parentElement;
  while (place.parentElement !== document.body && wordsOf(place.parentElement) === wordsOf(place)) {
    if (place.localName === "summary" || !place.parentElement) break;
    place = place.parentElement;
  }
  if (!isTab(control)) return place;
  const panels = [...(place.parentElement?.querySelectorAll("[role=tabpanel]") ?? [])];
  const follows = (panel) => place.compareDocumentPosition(panel) & Node.DOCUMENT_POSITION_FOLLOWING;
  return panels.filter(follows).find(isShown) ?? place.nextElementSibling ?? place;
};

// The panel that is open at first needs its tab's name as much as those that follow it.
const nameOpenPanels = () => {
  for (const tab of document.querySelectorAll("[role=tab][aria-selected=true]")) {
    const panel = placeOf(tab);
    if (panel.matches("[role=tabpanel]:not([aria-label])")) panel.ariaLabel = labelOf(tab);
  }
};

// Presses a button that ends a run of items for as long as it brings new ones.
async function* lengthenRun(snapshot, original, run) {
  const seen = new Set(run.map(wordsOf));
  const uncounted = (button) => labelOf(button).replace(/\d+/g, "");
  const find = () =>
    original.isConnected
      ? isPlainButton(original) && isInContent(original) && original
      : buttonsAfterRuns().find((other) => uncounted(other) === uncounted(original));
  for (let button; (button = find()); ) {
    met.add(button);
    if (rules.declaredOnly || !mayPress(button)) return leaveUnread(original);
    const [items, before] = [runBefore(button), shownText()];
    const list = items[0]?.parentElement;
    const others = list ? shownChildren(list).filter((one) => !items.includes(one)) : [];
    const wasStopped = yield* press(button);
    const unhidden = takeUnhidden(snapshot);
    const isItem = (one) => isAlike(one, run[0]) && !others.includes(one);
    const listed = list?.isConnected ? shownChildren(list).filter(isItem) : [];
    const fresh = outermost([...unhidden, ...(listed.length ? listed : newlyWritten(button, before))])
      .filter((node) => !seen.has(wordsOf(node)));
    if (!fresh.length) return wasStopped && leaveUnread(original);
    for (const node of fresh) seen.add(wordsOf(node));
    for (const element of unhidden) snapshot.remove(element);
    const revealed = new Snapshot(fresh);
    snapshot.addAfter(run.at(-1), revealed);
    yield* openAll(revealed);
  }
}

const shownText = () => document.body.innerText.replace(/\s+/g, " ").toLowerCase();

// The elements that were hidden in `snapshot` and are now shown. Each is given once.
const takeUnhidden = (snapshot) => {
  const unhidden = snapshot.hidden.filter((element) => isInContent(element));
  snapshot.hidden = snapshot.hidden.filter((element) => !unhidden.includes(element));
  return unhidden;
};

// Opens each control in `snapshot`, and then those that it reveals. Opening one often closes
// another, so each one's text is taken at once.
async function* openAll(snapshot) {
  const isNew = (control) => snapshot.spans.has(control) && !met.has(control);
  const places = closedControls(rules.declaredOnly)
    .filter(isNew)
    .map((control) => [control, placeOf(control)]);
  const inRows = rowsAfterRuns((one) => met.has(one)).filter(([button]) => isNew(button));
  const runWords = new Map(inRows.map(([button, run]) => [button, watchRun(run)]));
  for (const [control] of places) met.add(control);
  [...runWords.keys()].filter(isNew).forEach(leaveUnread);
  if (rules.declaredOnly) {
    const undeclared = closedControls(false).filter((control) => isNew(control) && isTab(control));
    undeclared.filter(isHarmless).forEach(leaveUnread);
  }
  const runs = buttonsAfterRuns()
    .filter((button) => isNew(button) && !met.has(wrapped(button)))
    .map((button) => [button, runBefore(button)])
    .filter(([, run]) => snapshot.spans.has(run.at(-1)));
  yield* readOptions(snapshot);
  for (const [button, run] of runs) yield* lengthenRun(snapshot, button, run);
  for (const [original, place] of places) {
    const label = labelOf(original);
    const control = original.isConnected
      ? original
      : closedControls(rules.declaredOnly).find((other) => labelOf(other) === label);
    if (control && !isHarmless(control) && !panelOf(control)) continue;
    if (!control || !mayPress(control)) {
      leaveUnread(original);
      continue;
    }
    const role = isTab(control) ? ` role="tabpanel" aria-label="${escaped(label)}"` : "";
    const [before, items] = [shownText(), runWords.get(original)?.()];
    const wasStopped = yield* press(control);
    // What was taken for a tab has lengthened the run above it, and may do so again.
    if (items !== runWords.get(original)?.() && isInContent(control)) leaveUnread(original);
    const unhidden = takeUnhidden(snapshot);
    const nodes = outermost([...unhidden, ...newlyWritten(control, before)]);
    if (wasStopped && nodes.map(wordsOf).join("").length < PANEL_CHARS) leaveUnread(original);
    if (!nodes.length) continue;
    for (const element of unhidden) snapshot.remove(element);
    const parts = nodes.flatMap((node) =>
      node.matches?.("[role=tabpanel]") ? [...node.childNodes] : [node],
    );
    const revealed = new Snapshot(parts);
    snapshot.addAfter(snapshot.spans.has(place) ? place : original, `<div${role}>`, revealed, "</div>");
    yield* openAll(revealed);
  }
}

async function* explore() {
  if (!document.body) return;
  for (const box of scrollingBoxes()) yield* scrollThrough(box);
  yield* loadMore();
  if (nextButtons().length) unread.add("the later pages of a list");
  nameOpenPanels();
  markSwitchedPanels().forEach(leaveUnread);
  result = snapshotOfPage();
  yield* openAll(result);
}

window[Symbol.for("scrapemind")] = {
  isAtRest,
  snapshot({ frames, limit }) {
    Object.assign(terms, { frames: new Map(frames), limit });
    return htmlOf(result ?? snapshotOfPage());
  },
  unread: () => [...unread],
  begin(given) {
    [rules, presses, steps] = [given, 0, explore()];
    terms.limit = rules.limit;
    deadline = performance.now() + 1000 * rules.seconds;
  },
  async step(blocked) {
    blockedRequests = blocked;
    const { done, value } = await steps.next();
    return done ? "done" : (value ?? "waiting");
  },
};
