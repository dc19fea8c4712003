// The document as HTML, the way it is drawn: open shadow roots in place, slots filled, and what
// the style sheets hide, raise or strike out written into each element. `frames` pairs each frame's
// element with its own snapshot. Gives null past `limit` characters.
({ frames, inFrame, limit }) => {
  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const DROPPED = /^(style|noscript|template)$/;
  const NEVER_DRAWN = /^(head|title|meta|link|base|source|track|annotation|desc|rp|area)$/;
  const HIDING_CLASS = /(?<!\S)((is-|u-)?hidden|hide|d-none|invisible)(?!\S)/g;
  const ENTITIES = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };
  const escaped = (text) => text.replace(/[&<"]/g, (mark) => ENTITIES[mark]);
  const framed = new Map(frames);

  const drawnStyle = (element) => {
    if (NEVER_DRAWN.test(element.localName)) return "";
    const style = getComputedStyle(element);
    if (style.display === "none") return "display:none";
    if (style.visibility !== "visible") return "visibility:hidden";
    if (style.textDecorationLine.includes("line-through")) return "text-decoration:line-through";
    if (/^su[pb]/.test(style.verticalAlign)) return `vertical-align:${style.verticalAlign}`;
    if (style.fontSize === "0px") return "font-size:0";
    const isBoxed = element.localName === "span" && style.display !== "inline";
    return isBoxed || (element.localName === "div" && style.display === "inline")
      ? `display:${style.display}`
      : "";
  };

  const attributes = (element) => {
    const values = new Map([...element.attributes].map(({ name, value }) => [name, value]));
    const style = drawnStyle(element);
    if (style) values.set("style", `${values.get("style") ?? ""};${style}`);
    if (!/none|hidden/.test(style)) {
      values.delete("hidden");
      if (values.has("class")) values.set("class", values.get("class").replace(HIDING_CLASS, ""));
    }
    for (const name of inFrame ? ["href", "src"] : []) {
      if (values.has(name) && typeof element[name] === "string") values.set(name, element[name]);
    }
    return [...values].map(([name, value]) => ` ${name}="${escaped(value)}"`).join("");
  };

  const children = (element) => {
    const assigned = element.localName === "slot" ? element.assignedNodes() : [];
    return assigned.length ? assigned : (element.shadowRoot ?? element).childNodes;
  };

  const pieces = [];
  const stack = [inFrame ? (document.body ?? "") : document.documentElement];
  for (let size = 0; stack.length; ) {
    const node = stack.pop();
    let piece = "";
    if (typeof node === "string") {
      piece = node;
    } else if (node.nodeType === Node.TEXT_NODE) {
      piece = escaped(node.data);
    } else if (node.nodeType !== Node.ELEMENT_NODE) {
      continue;
    } else if (node.localName === "script") {
      piece = /ld\+json|math\/tex/.test(node.type) ? node.outerHTML : "<script></script>";
    } else if (framed.has(node)) {
      piece = `<div style="${drawnStyle(node)}">${framed.get(node)}</div>`;
    } else if (!DROPPED.test(node.localName)) {
      let name = node.localName;
      if (name === "frameset" || (inFrame && /^(body|main)$/.test(name))) name = "div";
      piece = `<${name}${attributes(node)}>`;
      if (!VOID.test(name)) stack.push(`</${name}>`);
      const inside = children(node);
      for (let n = inside.length; n--; ) stack.push(inside[n]);
    }
    pieces.push(piece);
    if ((size += piece.length) > limit) return null;
  }
  return (inFrame ? "" : "<!doctype html>") + pieces.join("").toWellFormed();
};
