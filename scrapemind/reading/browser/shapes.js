// Controls that neither their markup nor their label gives away, known by where they stand.
const FEWEST_ITEMS = 3;
const MOST_TABS = 12;
const DOES_SOMETHING_ELSE =
  /cart|basket|buy|checkout|share|social|toolbar|vote|feedback|print|copy|carousel|slide|swiper/i;
const PRICE = /\p{Sc}\s?\d|\d\s?\p{Sc}/u;

const isAlike = (one, other) =>
  one.localName === other.localName && one.classList[0] === other.classList[0];

// The element with the wrappers that hold no other words.
const wrapped = (element) => {
  const parent = element.parentElement;
  const isWrapper = parent && parent !== document.body && wordsOf(parent) === wordsOf(element);
  return isWrapper ? wrapped(parent) : element;
};

// Markup is mostly in English, whatever the language of the label.
const namesOf = (element) => [...element.attributes].map(({ name, value }) => `${name} ${value}`).join();

const isPlainButton = (element) =>
  (element.matches("button, [role=button], a[href='#'], a[href^=javascript]") ||
    isBuiltAsAButton(element)) &&
  /^(?=.*[\p{L}\d]).{1,50}$/u.test(wordsOf(element)) &&
  !element.closest(`${PAGER}, pre, [aria-expanded]`) &&
  isHarmless(element) &&
  ![element, element.parentElement].some((one) => DOES_SOMETHING_ELSE.test(namesOf(one)));

// Tabs with none marked as chosen: a row of nothing but like buttons, over some text.
const isInARowOfButtons = (control) => {
  if (!control.isConnected || !takesClicks(control) || !isPlainButton(control)) return false;
  if (control.closest(FOLDED_BY_NAME) || isAQuestion(control)) return false;
  const row = wrapped(control).parentElement;
  if (row.childElementCount > MOST_TABS) return false;
  const cells = [...row.children].filter(wordsOf);
  const holdsAButton = (cell) => [cell, ...cell.querySelectorAll(BUTTON)].some(isPlainButton);
  const { previousElementSibling: above, nextElementSibling: below } = wrapped(row);
  const isAskedOfTheReader = above?.matches(":not(h1, h2)") && isAQuestion(above); // "Did this help?"
  return (
    cells.length > 1 &&
    cells.every((cell) => cell.localName === cells[0].localName && holdsAButton(cell)) &&
    !isAskedOfTheReader &&
    !!below?.matches(":not(script, style, footer)")
  );
};

const shownChildren = (element) => [...element.children].filter((one) => wordsOf(one) && isShown(one));

// The like items with which `elements` end, or with which the last of them does.
const runAtEndOf = (elements) => {
  const last = elements.at(-1);
  if (!last) return [];
  const run = elements.slice(elements.findLastIndex((one) => !isAlike(one, last)) + 1);
  const isProse = last.matches("p:not([class])") && run.length < last.parentElement.childElementCount;
  return run.length >= FEWEST_ITEMS && !isProse ? run : runAtEndOf(shownChildren(last));
};

// The items that `button` may bring more of. None if it is one of several, or stands by a price.
const runBefore = (button) => {
  const place = wrapped(button);
  const siblings = shownChildren(place.parentElement);
  const run = runAtEndOf(siblings.slice(0, Math.max(siblings.indexOf(place), 0)));
  if (!run.length) return run;
  const around = siblings.filter((one) => !run.includes(one) && !one.contains(run[0]));
  const hasSuchAButton = (one) =>
    [one, ...one.querySelectorAll(BUTTON)].some((other) => other !== button && isAlike(other, button));
  const cards = [...(place.parentElement.parentElement?.children ?? [])].filter(
    (card) => card !== place.parentElement && isAlike(card, place.parentElement),
  );
  const neighbours = [place.previousElementSibling, place.nextElementSibling];
  const isOneOfSeveral =
    neighbours.some((one) => one?.matches(BUTTON)) ||
    cards.some((card) => [...card.children].some((one) => isAlike(one, place) && hasSuchAButton(one)));
  const isAnOffer = around.some((one) => wordsOf(one).length < PANEL_CHARS && PRICE.test(wordsOf(one)));
  return isOneOfSeveral || isAnOffer ? [] : run;
};

// Lone buttons that end a run of like items, as "load more" does in any language.
const buttonsAfterRuns = () =>
  [...document.querySelectorAll(`${BUTTON}, span, div`)].filter(
    (button) =>
      takesClicks(button) &&
      isPlainButton(button) &&
      isInContent(button) &&
      !isTab(button) &&
      runBefore(button).length,
  );
