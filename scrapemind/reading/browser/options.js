// Text that changes with a drop-down list, read for each option and written under its name.
// Each `yield` waits until the page has come to rest.
const ONLY_ARRANGES = /(?<![a-z])(sort(?!e)|order.?by|per.?page|page.?size|lang(uage)?s?\b|locale|theme)/i;
const ADDRESS = /^(https?:|\.*\/)|\.html?$/;
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));
const INLINE = "span, b, strong, em, i, a, small, bdi, ins, del, s, sup, output, data, time";

const optionsOf = (select) => [...select.options].filter((one) => !one.disabled && wordsOf(one));
const isACurrency = (option) => CURRENCIES.has(option.value.toUpperCase()) || /\p{Sc}/u.test(option.text);
const isWatched = (target) =>
  !!target &&
  (watchesChanges.has(target) || !!(target.onchange || target.oninput) ||
    isWatched(target === document ? window : target.parentNode));

const onlyArranges = (select) => {
  const names = `${select.name} ${select.id} ${select.className} ${select.ariaLabel}`;
  const counts = optionsOf(select).slice(0, 3).map(wordsOf).join() === "1,2,3";
  return (
    ONLY_ARRANGES.test(names) ||
    (counts && /qty|quantity/i.test(names)) ||
    select.matches("[aria-controls][name$=_length]") // The rows of a table that are shown at once.
  );
};

// Not a list of links, a field of a message, or a setting of the site other than its currency.
const mayChangeText = (select) =>
  isWatched(select) &&
  !select.matches(":disabled, [multiple]") &&
  isShown(select.parentElement) &&
  optionsOf(select).length > 1 &&
  !onlyArranges(select) &&
  !optionsOf(select).some((option) => ADDRESS.test(option.value)) &&
  !select.form?.querySelector("textarea, [type=password], [type=email]") &&
  (!select.closest(AROUND_THE_CONTENT) || optionsOf(select).every(isACurrency));

const titleOf = (select) => {
  const label = wordsOf(select.labels[0]).replace(wordsOf(select), "") || select.ariaLabel || "";
  return label.replace(/[\s:*]+$/, "").trim();
};

const shownTextsIn = (element) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts.filter(
    (text) => wordsOf(text) && !text.parentElement.closest("select") && isShown(text.parentElement),
  );
};

// A value means nothing without the words around it.
const lineOf = (element) => (element.matches(INLINE) ? lineOf(element.parentElement) : element);
const isOneLine = (element) => !element.querySelector(`:not(${INLINE}, br, img, svg, svg *)`);

// One drop-down list, and what each of its options makes of the page in `snapshot`.
class DropDown {
  // For each element of the snapshot that changes, its HTML by the name of the option.
  versions = new Map();
  tried = [];

  constructor(select, snapshot) {
    Object.assign(this, { select, snapshot, title: titleOf(select), first: select.selectedIndex });
    this.position = [...document.querySelectorAll("select")].indexOf(select);
    this.names = [...select.options].map(wordsOf);
    this.chosen = this.names[this.first] ?? "";
    this.others = optionsOf(select)
      .filter((option) => option.value && !option.selected)
      .map((option) => option.index);
  }

  // A page may draw the list again at each choice.
  get live() {
    return this.select.isConnected ? this.select : document.querySelectorAll("select")[this.position];
  }

  // Gives whether the page tried to send something or to leave, which was stopped.
  async *choose(index) {
    yield* guardPresses();
    const [select, blocked, requests] = [this.live, blockedRequests, requestsMade];
    if (!select) return true;
    beginAction();
    select.selectedIndex = index;
    for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
    await nextFrame();
    if (mutations.length || timers.size || requestsMade !== requests || triedToLeave) yield;
    return triedToLeave || blockedRequests > blocked;
  }

  // Keeps what the page now says that the snapshot does not.
  note(name) {
    const unhidden = this.snapshot.hidden.filter(isInContent);
    const changed = [...mutations.map(({ target }) => target), ...unhidden.map((one) => one.parentNode)];
    const holders = [...changed, ...this.versions.keys()]
      .filter((node) => node.isConnected && document.body.contains(node))
      .map((node) => this.#holderOf(node))
      .filter((holder) => holder && isInContent(holder));
    this.tried.push(name);
    for (const holder of outermost(holders)) {
      const known = new Set(this.snapshot.piecesOf(holder));
      const isNew = (text) => !known.has(escaped(text.data)) || unhidden.some((one) => one.contains(text));
      const fresh = shownTextsIn(holder).filter((text) => isNew(text) && wordsOf(text) !== name);
      if (!fresh.length) continue;
      let nodes = isOneLine(holder) ? holder.childNodes : [holder];
      if (holder.contains(this.live)) {
        const around = (text) => lineOf(text.parentElement).closest("table") ?? lineOf(text.parentElement);
        nodes = outermost(fresh.map((text) => (around(text).contains(this.live) ? text : around(text))));
      }
      if (!this.versions.has(holder)) this.versions.set(holder, new Map());
      this.versions.get(holder).set(name, String(new Snapshot(nodes)));
    }
  }

  #holderOf(node) {
    while (node && !this.snapshot.spans.has(node)) node = node.parentNode;
    const holder = node?.matches("tr, tbody, thead, tfoot") ? node.closest("table") : node && lineOf(node);
    return this.snapshot.spans.has(holder) ? holder : null;
  }

  label(names) {
    return escaped([this.title, names.join(", ")].filter(Boolean).join(": "));
  }

  // Puts each version beside the text that it replaces, and names the options of both.
  write() {
    const { snapshot, select } = this;
    for (const [holder, versions] of this.versions) {
      const asAtFirst = this.label([this.chosen, ...this.tried.filter((name) => !versions.has(name))]);
      const others = [...Map.groupBy(versions.keys(), (name) => versions.get(name))];
      const panel = (label) => `<div role="tabpanel" aria-label="${label}">`;
      const panels = others.map(([html, names]) => `${panel(this.label(names))}${html}</div>`).join("");
      if (snapshot.holds(holder, select)) {
        snapshot.addInside(holder, panels);
        this.nameChosen();
      } else if (isOneLine(holder) || holder.matches("td, th")) {
        const lines = others.map(([html, names]) => `<br>${html} (${this.label(names)})`);
        snapshot.addInside(holder, ` (${asAtFirst})${lines.join("")}`);
      } else {
        snapshot.addBefore(holder, panel(asAtFirst));
        snapshot.addAfter(holder, `</div>${panels}`);
      }
    }
  }

  nameChosen() {
    if (!this.isNamed) this.snapshot.addAfter(this.select, `<p>${this.label([this.chosen])} (chosen)</p>`);
    this.isNamed = true;
  }

  leaveUnread() {
    this.nameChosen();
    unread.add(`what other options of "${(this.title || this.chosen).slice(0, 60)}" show`);
  }

  async *read() {
    if (rules.declaredOnly) return this.leaveUnread();
    let isWhole = true;
    for (const index of this.others.slice(0, rules.options)) {
      // What a page shows after it was stopped may be a stand-in, or the last option's value.
      isWhole = !isOutOfTime() && !(yield* this.choose(index));
      if (!isWhole) break;
      this.note(this.names[index]);
    }
    if (this.live?.selectedIndex !== this.first) yield* this.choose(this.first);
    takeUnhidden(this.snapshot); // What stays open is not the work of the next press.
    this.write();
    if (!isWhole || (this.versions.size && this.others.length > rules.options)) this.leaveUnread();
  }
}

async function* readOptions(snapshot) {
  const lists = [...document.querySelectorAll("select")]
    .filter((select) => snapshot.spans.has(select) && !met.has(select) && mayChangeText(select))
    .map((select) => new DropDown(select, snapshot));
  for (const list of lists) {
    met.add(list.select);
    yield* list.read();
  }
  // Each list was tried with the others as they stood at first.
  const holders = lists.flatMap((list) => [...list.versions.keys()]);
  if (new Set(holders).size < holders.length) unread.add("other combinations of its drop-down lists");
}
