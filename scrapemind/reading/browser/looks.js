// What the style sheets do to an element's text: hide it, raise it, strike it out or add to it.
const NEVER_DRAWN = /^(head|title|meta|link|base|source|track|annotation|desc|rp|area)$/;
const FOR_SCREEN_READERS = /\bsr\b|screen|visually|a11y|assist|access|skip/i;
const ICON_FONT = /icon|symbol|awesome|glyph|material|module/i;
const SAYS_SOMETHING = /[\p{L}\p{N}\p{Sc}%✓✔✗✘]/u;
const FAR_OUTSIDE = -999;
const SHRUNK = /^matrix\((0, 0, 0, |.*, 0, 0, 0(, [^,]+){2}$)/;

// Colourless letters can still show a background, a shadow or an outline, and a child its own colour.
// Those that are placed one by one are the text of a picture under them.
const isInkless = (element, style) =>
  /^rgba.*, 0\)$/.test(style.webkitTextFillColor) &&
  !element.childElementCount &&
  style.position !== "absolute" &&
  style.textShadow === "none" &&
  style.webkitTextStrokeWidth === "0px" &&
  !showsItsGround(element);
const showsItsGround = (element) =>
  !!element && (/text/.test(getComputedStyle(element).backgroundClip) || showsItsGround(element.parentElement));

// Transparent, flattened or moved away. The same means hold back text that is about to slide in.
const isPutAway = (element, style) => {
  const isFaded = style.opacity === "0" && !element.style.opacity && !watchesScrolling;
  const isFlat = style.overflowY === "hidden" && style.height === "0px";
  const isShrunk = SHRUNK.test(style.transform) && style.display !== "inline" && !watchesScrolling;
  const isOutside =
    /absolute|fixed/.test(style.position) &&
    Math.min(parseFloat(style.left), parseFloat(style.top)) < FAR_OUTSIDE;
  return (
    (isFaded || (isFlat && element.clientHeight === 0) || isOutside || isShrunk || isInkless(element, style)) &&
    style.transitionDuration === "0s" &&
    style.animationName === "none" &&
    !FOR_SCREEN_READERS.test(element.getAttribute("class") ?? "") &&
    !element.parentElement?.querySelector(":scope > [aria-hidden=true]")
  );
};

const drawnStyle = (element) => {
  if (NEVER_DRAWN.test(element.localName)) return "";
  const style = getComputedStyle(element);
  if (style.display === "none") return "display:none";
  const isSkipped = style.contentVisibility === "hidden" && element.hidden !== "until-found";
  if (style.visibility !== "visible" || isSkipped || isPutAway(element, style)) return "visibility:hidden";
  if (style.textDecorationLine.includes("line-through")) return "text-decoration:line-through";
  if (/^su[pb]/.test(style.verticalAlign)) return `vertical-align:${style.verticalAlign}`;
  if (style.fontSize === "0px") return "font-size:0";
  const isBoxed = element.localName === "span" && style.display !== "inline";
  return isBoxed || (element.localName === "div" && style.display === "inline")
    ? `display:${style.display}`
    : "";
};

// The words that a rule writes `::before` or `::after` an element. Ornaments are left out.
const writtenText = (element, side) => {
  const style = getComputedStyle(element, side);
  if (!style.content.startsWith('"') || /counters?\(/.test(style.content)) return "";
  const isUnseen = style.display === "none" || style.visibility !== "visible";
  if (isUnseen || style.opacity === "0" || ICON_FONT.test(style.fontFamily)) return "";
  const strings = style.content.split('" / "')[0].matchAll(/"((?:[^"\\]|\\.)*)"?/g);
  const text = [...strings]
    .map(([, string]) => string.replace(/\\[\da-f]{1,2} ?/g, " ").replace(/\\(.)/g, "$1"))
    .join("");
  const isSign =
    side === "::before" && /^[-−]$/.test(text) && element.localName !== "li" &&
    /^\p{Sc}?\d\S*$/u.test(wordsOf(element));
  if (!(isSign || SAYS_SOMETHING.test(text)) || element.closest("pre, .katex, mjx-container")) {
    return "";
  }
  const isApart = style.display !== "inline" || /\p{L}{3}/u.test(text);
  return isApart && !/^\p{Sc}$/u.test(text) ? ` ${text} ` : text;
};

// In a row of stars, those in another colour than the first are the empty ones.
const isEmptyStar = (element) => {
  const first = element.parentElement?.firstElementChild;
  if (!first || first.textContent !== "★") return false;
  return getComputedStyle(first).color !== getComputedStyle(element).color;
};

const followsAControl = (element) => {
  const before = element.previousElementSibling;
  if (!before || before.matches("a[href]") || !isShown(before)) return false;
  return clickable.has(before) || !!before.onclick || getComputedStyle(before).cursor === "pointer";
};
