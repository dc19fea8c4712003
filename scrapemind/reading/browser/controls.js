// Which of a page's controls only show more of it, and may be pressed.
const TAB = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab]";
const DISCLOSURE = "[aria-expanded=false], details:not([open]) > summary";
const BUTTON = "button, a, [role=button], [onclick]";
const TAB_BY_NAME = `[data-tab]:is(${BUTTON}, li), :is(.tabs, [class*=tab-], [class*=-tabs]) > button,
  .tabs > li > :is(button, a), .tabs > a, .tab:is(${BUTTON}, li)`;
const FOLDED_BY_NAME = ":is([class*=accordion i], [class*=faq i], [id*=faq i]) *, dt, h2, h3, h4";
const AROUND_THE_CONTENT = `nav:not(main *, article *), :is(header, footer, aside):not(main *, article *),
  dialog, [role=dialog], [role=menu], [role=menubar], [role=navigation], [role=banner], [role=search],
  [class*=cookie i]:not(html, body), [id*=cookie i], [id*=consent i]`;
const NOT_FOR_READING = `input, select, label, :disabled, [aria-disabled=true], [role=combobox],
  [aria-haspopup]:not([aria-haspopup=false]), [download]`;
const ACTS = new RegExp(
  "^\\W*(buy|add to|order|pay|purchase|check ?out|book|reserve|donate|subscribe|unsubscribe|" +
    "(sign|log) ?(in|up|on|out)|register|join|submit|send|save|delete|remove|cancel|confirm|" +
    "accept|agree|apply|vote|like|follow|share|reply|report|place)\\b",
  "i",
);
const PANEL_CHARS = 30; // Fewer may be a stand-in such as "Loading".

const labelOf = (control) => wordsOf(control) || control.getAttribute("aria-label") || "";

const isHarmless = (control) => {
  const label = labelOf(control);
  const address = control.closest("a[href]")?.getAttribute("href") ?? "#";
  const button = control.closest("button");
  return (
    !control.matches(NOT_FOR_READING) &&
    !(button?.form && button.type !== "button") &&
    /^(#(?![/!])|javascript:)/i.test(address) &&
    !(ACTS.test(label) && !label.endsWith("?"))
  );
};

const isInContent = (control) => isShown(control) && !control.closest(AROUND_THE_CONTENT);

const panelOf = (control) => {
  if (control.localName === "summary") return control.parentElement;
  const pointers = ["aria-controls", "data-bs-target", "data-target", "href"];
  const id = pointers.map((name) => control.getAttribute(name)).find(Boolean);
  return id ? document.getElementById(id.replace(/^#/, "")) : null;
};

// A folded panel that already holds its text is read as it stands.
const holdsItsText = (control) => {
  const panel = panelOf(control);
  if (!panel || (control.matches(TAB) && isShown(panel))) return false;
  const own = panel.contains(control) ? wordsOf(control).length : 0;
  return wordsOf(panel).length - own >= PANEL_CHARS;
};

const isChosen = (tab) =>
  tab.matches("[aria-selected=true], .active, .selected, .is-active, .current, .active > a");
const isTab = (control) => control.matches(`${TAB}, ${TAB_BY_NAME}`);

const looksFolded = (element) => {
  const isPressed = element.matches(BUTTON) || clickable.has(element) || element.onclick;
  return isPressed && !element.closest("[aria-expanded], details, a[href]:not([href='#'])");
};

// Tabs and disclosures that are closed. Unless `declaredOnly`, also what is only built like one.
const closedControls = (declaredOnly) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const found = new Set(all(`${TAB}, ${DISCLOSURE}`));
  if (!declaredOnly) {
    const questions = all("button").filter((button) => /[?？]\W*$/.test(wordsOf(button)));
    const folded = [...all(FOLDED_BY_NAME), ...questions].filter(looksFolded);
    for (const control of [...all(TAB_BY_NAME), ...folded]) found.add(control);
  }
  return [...found].filter(
    (control) =>
      labelOf(control) &&
      labelOf(control).length < 300 &&
      !(isTab(control) && isChosen(control)) &&
      isInContent(control) &&
      !holdsItsText(control),
  );
};

// `pattern` matches the label or the class of a button such as "Load more".
const moreButtons = (pattern) =>
  [...document.querySelectorAll(BUTTON)].filter(
    (button) =>
      wordsOf(button).length < 50 &&
      [labelOf(button), ...button.classList, button.id].some((name) => pattern.test(name)) &&
      !button.matches(":disabled, [aria-expanded], a[href]:not([href^='#'], [href^=javascript])") &&
      isInContent(button),
  );
