// The document as HTML, the way it is drawn: open shadow roots in place, slots filled, and each
// element's look written into it.
const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const DROPPED = /^(style|noscript|template)$/;
const HIDING_CLASS = /(?<!\S)((is-|u-)?hidden|hide|d-none|invisible)(?!\S)/g;
const ENTITIES = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };
const escaped = (text) => text.replace(/[&<"]/g, (mark) => ENTITIES[mark]);
const inFrame = window !== top;

// `frames` maps each frame's element to its own snapshot, and `limit` is in characters.
const terms = { frames: new Map(), limit: Infinity };
// Lists that are drawn only in view, each with the HTML of all the rows that it has shown.
const wholeLists = new Map();
// Hidden panels that a style sheet would show, each with the attributes that have it read.
const switchedPanels = new Map();

const attributesOf = (element, style, isHidden) => {
  const values = new Map([...element.attributes].map(({ name, value }) => [name, value]));
  if (style) values.set("style", `${values.get("style") ?? ""};${style}`);
  if (!isHidden) {
    values.delete("hidden");
    if (values.has("class")) values.set("class", values.get("class").replace(HIDING_CLASS, ""));
  } else if (switchedPanels.has(element)) {
    for (const pair of Object.entries(switchedPanels.get(element))) values.set(...pair);
  } else if (followsAControl(element)) {
    values.set("hidden", "until-found");
  }
  if (element.localName === "input" && (element.readOnly || element.disabled)) {
    values.set("value", element.value);
  }
  for (const name of inFrame ? ["href", "src"] : []) {
    if (values.has(name) && typeof element[name] === "string") values.set(name, element[name]);
  }
  return [...values].map(([name, value]) => ` ${name}="${escaped(value)}"`).join("");
};

const childrenOf = (element) => {
  if (wholeLists.has(element)) return wholeLists.get(element);
  if (element.firstChild?.data === "★" && isEmptyStar(element)) return ["☆"];
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : (element.shadowRoot ?? element).childNodes;
};

// Some nodes as they are now. What a press reveals later can be added in its place.
class Snapshot {
  pieces = [];
  // Where among the pieces each element starts and ends.
  spans = new Map();
  hidden = [];
  size = 0;

  constructor(nodes) {
    const stack = [...nodes].reverse();
    while (stack.length && this.size <= terms.limit) {
      const piece = this.#piece(stack.pop(), stack);
      this.pieces.push(piece);
      this.size += piece.length;
    }
  }

  #piece(node, stack) {
    if (typeof node === "string") return node;
    if (Array.isArray(node)) {
      this.spans.get(node[0]).end = this.pieces.length;
      return node[1];
    }
    if (node.nodeType === Node.TEXT_NODE) return escaped(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE || DROPPED.test(node.localName)) return "";
    if (node.localName === "script") {
      return /ld\+json|math\/tex/.test(node.type) ? node.outerHTML : "<script></script>";
    }
    if (switchedPanels.has(node) && node.matches("pre > *")) {
      // Another version of the same code is a block of its own.
      return `</pre><pre>${escaped(node.textContent)}</pre><pre>`;
    }
    const style = drawnStyle(node);
    if (!/^i?frame$/.test(node.localName)) return this.#open(node, style, stack);
    // A frame may load later, so its text is looked up when the snapshot is written out.
    const unloaded = `<iframe${attributesOf(node, style, false)}></iframe>`;
    const toString = () =>
      terms.frames.has(node) ? `<div style="${style}">${terms.frames.get(node)}</div>` : unloaded;
    return { length: unloaded.length, toString };
  }

  #open(element, style, stack) {
    let name = element.localName;
    if (name === "frameset" || (inFrame && /^(body|main)$/.test(name))) name = "div";
    const isHidden = /none|hidden/.test(style);
    const tag = `<${name}${attributesOf(element, style, isHidden)}>`;
    if (VOID.test(name)) return tag;
    if (isHidden && !isShown(element) && wordsOf(element)) this.hidden.push(element);
    this.spans.set(element, { start: this.pieces.length, end: this.pieces.length });
    const written = (side) => (isHidden ? "" : escaped(writtenText(element, side)));
    stack.push([element, `${written("::after")}</${name}>`]);
    const inside = childrenOf(element);
    for (let n = inside.length; n--; ) stack.push(inside[n]);
    return tag + written("::before");
  }

  piecesOf(element) {
    const { start, end } = this.spans.get(element);
    return this.pieces.slice(start, end + 1);
  }

  holds(outer, inner) {
    const [around, within] = [this.spans.get(outer), this.spans.get(inner)];
    return around.start <= within.start && within.end <= around.end;
  }

  addBefore(element, html) {
    const { start } = this.spans.get(element);
    this.pieces[start] = [html, this.pieces[start]].flat().join("");
  }

  // At the end of what it holds.
  addInside(element, html) {
    const { end } = this.spans.get(element);
    this.pieces[end - 1] = [this.pieces[end - 1], html].flat();
  }

  addAfter(element, ...added) {
    const { end } = this.spans.get(element);
    this.pieces[end] = [this.pieces[end], ...added].flat();
  }

  remove(element) {
    const { start, end } = this.spans.get(element);
    for (let n = start; n <= end; n++) {
      if (Array.isArray(this.pieces[n])) this.pieces[n][0] = "";
      else this.pieces[n] = "";
    }
  }

  toString() {
    return this.pieces.flat().join("");
  }
}

const snapshotOfPage = () => new Snapshot([inFrame ? (document.body ?? "") : document.documentElement]);

// Null past the limit.
const htmlOf = (snapshot) => {
  const html = (inFrame ? "" : "<!doctype html>") + snapshot;
  return html.length > terms.limit ? null : html.toWellFormed();
};
