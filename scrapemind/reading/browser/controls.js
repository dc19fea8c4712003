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
const CHOSEN = `[aria-selected=true], [aria-pressed=true], [aria-current], .active, .selected,
  .is-active, .current, .active > a`;
const PAGER = "[class*=pagina i], [class*=pager i], [aria-label*=pagina i]";
const LEADS_AWAY = "a[href]:not([href^='#'], [href^=javascript])";
const COPIES = ":is([class*=copy i], [class*=clipboard i], [title*=copy i], [aria-label*=copy i])";
const COPIES_CODE = `${COPIES}:is(pre *, pre ~ *, :has(~ pre)):not(${TAB}, ${DISCLOSURE})`;
const PANEL_CHARS = 30; // Fewer may be a stand-in such as "Loading".

const labelOf = (control) => wordsOf(control) || control.getAttribute("aria-label") || "";

const isAQuestion = (element) => /[?？]\W*$/.test(wordsOf(element));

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

const isChosen = (tab) => tab.matches(CHOSEN);
const isInARowOfChoices = (control) =>
  (control.localName === "button" || isBuiltAsAButton(control)) &&
  !control.closest(PAGER) &&
  !!control.parentElement?.querySelector(
    `:scope > ${control.localName}:is(${CHOSEN}):not([aria-expanded])`,
  );
const isBuiltAsAButton = (element) =>
  element.matches("span, div, li") &&
  takesClicks(element) &&
  wordsOf(element).length < PANEL_CHARS &&
  !element.querySelector(BUTTON);
const isTab = (control) =>
  control.matches(`${TAB}, ${TAB_BY_NAME}`) || isInARowOfChoices(control) || isInARowOfButtons(control);

const takesClicks = (element) =>
  element.matches(BUTTON) || clickable.has(element) || !!element.onclick;
const showsAHand = (element) => getComputedStyle(element).cursor === "pointer";
const isUndeclared = (element) =>
  !element.closest("[aria-expanded], details, a[href]:not([href='#'])") &&
  !element.querySelector("[aria-expanded], summary");

// Tabs and disclosures that are closed. Unless `declaredOnly`, also what is only built like one.
const closedControls = (declaredOnly) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const found = new Set(all(`${TAB}, ${DISCLOSURE}`));
  if (!declaredOnly) {
    const isQuestion = (element) => takesClicks(element) && isAQuestion(element);
    const isTitle = (element) =>
      takesClicks(element) || (showsAHand(element) && !showsAHand(element.parentElement));
    const folded = [...all(FOLDED_BY_NAME).filter(isTitle), ...all("body *").filter(isQuestion)];
    const tabs = all(`${TAB_BY_NAME}, button, span, div, li, a[href='#']`).filter(isTab);
    for (const control of [...tabs, ...folded.filter(isUndeclared)]) found.add(control);
  }
  return [...found].filter(
    (control) =>
      labelOf(control) &&
      labelOf(control).length < 300 &&
      !(isTab(control) && isChosen(control)) &&
      !control.matches(COPIES_CODE) &&
      isInContent(control) &&
      !holdsItsText(control),
  );
};

// `pattern` matches the label or the class of a button such as "Load more".
const moreButtons = (pattern) =>
  [...document.querySelectorAll(`${BUTTON}, [class*=more i], [id*=more i]`)].filter(
    (button) =>
      takesClicks(button) &&
      wordsOf(button).length < 50 &&
      [labelOf(button), ...button.classList, button.id].some((name) => pattern.test(name)) &&
      !button.matches(":disabled, [aria-haspopup]") &&
      !(button.matches("[aria-expanded]") && (panelOf(button) || button.ariaExpanded === "true")) &&
      !isPlainLink(button) &&
      isInContent(button),
  );

// "Read more" leads to another article, and a numbered address is read as the next page.
const isPlainLink = (button) =>
  button.matches(LEADS_AWAY) &&
  (!/load[\s_-]*more/i.test(`${labelOf(button)} ${button.className}`) || /page\W?\d/i.test(button.href));

// Buttons with which a script swaps one page of a list for the next.
const nextButtons = () =>
  [...document.querySelectorAll(BUTTON)].filter(
    (button) =>
      (/^next page\W*$/i.test(labelOf(button)) ||
        (/^(next\b|[›»>]$|2$)/i.test(labelOf(button)) && button.closest(PAGER))) &&
      !button.closest(`${LEADS_AWAY}, :disabled, [aria-disabled=true], .disabled`) &&
      !button.closest("[class*=carousel i], [class*=slide i], [class*=swiper i]") &&
      isInContent(button),
  );
