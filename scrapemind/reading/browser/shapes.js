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

// The items above `place` that `button` may bring more of. None on one of several cards, or by a price.
const runAbove = (place, button) => {
  const siblings = shownChildren(place.parentElement);
  const run = runAtEndOf(siblings.slice(0, Math.max(siblings.indexOf(place), 0)));
  if (!run.length) return run;
  const around = siblings.filter((one) => !run.includes(one) && !one.contains(run[0]));
  const hasSuchAButton = (one) =>
    [one, ...one.querySelectorAll(BUTTON)].some((other) => other !== button && isAlike(other, button));
  const cards = [...(place.parentElement.parentElement?.children ?? [])].filter(
    (card) => card !== place.parentElement && isAlike(card, place.parentElement),
  );
  const isOneOfSeveral = cards.some((card) =>
    [...card.children].some((one) => isAlike(one, place) && hasSuchAButton(one)),
  );
  const isAnOffer = around.some((one) => wordsOf(one).length < PANEL_CHARS && PRICE.test(wordsOf(one)));
  return isOneOfSeveral || isAnOffer ? [] : run;
};

const runBefore = (button) => {
  const place = wrapped(button);
  const neighbours = [place.previousElementSibling, place.nextElementSibling];
  return neighbours.some((one) => one?.matches(BUTTON)) ? [] : runAbove(place, button);
};

const plainButtons = () =>
  [...document.querySelectorAll(`${BUTTON}, span, div`)].filter(
    (button) => takesClicks(button) && isPlainButton(button) && isInContent(button),
  );

// Lone buttons that end a run of like items, as "load more" does in any language.
const buttonsAfterRuns = () => plainButtons().filter((button) => !isTab(button) && runBefore(button).length);

const isOnlyAButton = (element) =>
  !!element &&
  [element, ...element.querySelectorAll(BUTTON)].some(
    (one) => takesClicks(one) && wordsOf(one) === wordsOf(element),
  );

// `button` and the buttons that stand right beside it, each with its wrappers.
const rowOf = (button) => {
  const row = [wrapped(button)];
  const takes = (one) => row.length <= MOST_TABS && isOnlyAButton(one);
  while (takes(row[0].previousElementSibling)) row.unshift(row[0].previousElementSibling);
  while (takes(row.at(-1).nextElementSibling)) row.push(row.at(-1).nextElementSibling);
  return row;
};

// In English, "load more" is known by its label.
const isInEnglish = (button) => button.matches(":lang(en)") && !/(?![A-Za-z])\p{L}/u.test(wordsOf(button));

// Buttons in a row that ends a run of like items, each with the run. Any may bring more, or buy.
const rowsAfterRuns = (isKnown) =>
  plainButtons().flatMap((button) => {
    const row = isInEnglish(button) ? [] : rowOf(button);
    if (row.length < 2 || row.length > MOST_TABS || row.some(isKnown)) return [];
    const isAlone = shownChildren(row[0].parentElement).every((one) => row.includes(one));
    const run = runAbove(isAlone ? wrapped(row[0].parentElement) : row.find(wordsOf), button);
    return run.length && !runBefore(button).length ? [[button, run]] : [];
  });

// Gives the words of `run` as it then stands, with the like items that have joined it.
const watchRun = (run) => {
  const list = run[0].parentElement;
  return () => shownChildren(list).filter((one) => isAlike(one, run[0])).map(wordsOf).join();
};
