// Scrolling through a page, for parts that load when seen and lists that are drawn only in view.
// Each `yield` waits until the page has come to rest.
const SCREENS = 30; // Then straight to the end, from where a page may grow.
const GROWTHS = 10;
const FEWEST_ROWS = 5;

const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimer(done)));
const isAtEnd = (box) => box.scrollTop + box.clientHeight >= box.scrollHeight - 2;

async function* scrollBox(box, top) {
  beginAction();
  const requests = requestsMade;
  box.scrollTo({ top, behavior: "instant" });
  await nextFrame();
  if (mutations.length || timers.size || requestsMade !== requests || isAtEnd(box)) yield;
}

const scrollingBoxes = () => {
  const inner = [...document.querySelectorAll("body, body *")].filter(
    (element) =>
      element.clientHeight > 100 &&
      element.scrollHeight > 1.2 * element.clientHeight &&
      /auto|scroll/.test(getComputedStyle(element).overflowY) &&
      !element.closest("nav, pre, textarea"),
  );
  const isFollowed = (box) => watchesScrolling || box?.onscroll || window.onscroll || document.onscroll;
  const hasLazyFrames = document.querySelector("iframe[loading=lazy]");
  return [document.scrollingElement, ...inner].filter((box) => box && (hasLazyFrames || isFollowed(box)));
};

// The element that holds the rows, at or under `holder`. Scripts may replace it at each scroll.
const listIn = (holder) => {
  let list = holder;
  while (list && list.childElementCount < FEWEST_ROWS) {
    list = [...list.children].sort((a, b) => b.textContent.length - a.textContent.length)[0];
  }
  return list;
};

// What holds a list whose rows the last scroll took away or wrote over.
const recycledList = () => {
  const losses = new Map();
  for (const { type, target, removedNodes } of mutations) {
    const lost = type === "characterData" ? [target] : [...removedNodes].filter(wordsOf);
    let holder = target instanceof Element ? target : target.parentElement;
    if (!lost.length || !holder?.isConnected) continue;
    const isReplacedWhole = lost.some((node) => node instanceof Element && listIn(node));
    while (holder && !isReplacedWhole && holder.childElementCount < FEWEST_ROWS) {
      holder = holder.parentElement;
    }
    const count = isReplacedWhole ? FEWEST_ROWS : lost.length;
    if (holder) losses.set(holder, (losses.get(holder) ?? 0) + count);
  }
  const [holder, count] = [...losses].sort((a, b) => b[1] - a[1])[0] ?? [];
  return count >= 3 && listIn(holder) ? holder : null;
};

// Adds the rows in view to `rows`, and gives the height that they cover.
const gather = (holder, box, rows) => {
  const drawn = [...(listIn(holder)?.children ?? [])].filter(wordsOf).map((row) => {
    const { top, left, height } = row.getBoundingClientRect();
    return { row, top: top + box.scrollTop, left, height, words: wordsOf(row) };
  });
  for (const { row, ...place } of drawn) {
    const known = rows.findLastIndex(({ top, left, words }) => {
      const reach = words === place.words ? place.height - 1 : place.height / 2;
      return left === place.left && Math.abs(top - place.top) <= Math.max(reach, 0);
    });
    if (rows[known]?.words === place.words) continue;
    rows[known < 0 ? rows.length : known] = { ...place, html: String(new Snapshot([row])) };
  }
  const tops = drawn.map(({ top }) => top);
  return drawn.length ? Math.max(...tops) - Math.min(...tops) : 0;
};

async function* readWholeList(holder, box) {
  const rows = [];
  yield* scrollBox(box, 0);
  for (let before = -1; ; ) {
    const covered = gather(holder, box, rows);
    if (isAtEnd(box) || box.scrollTop === before) break;
    if (isOutOfTime()) {
      unread.add("the end of a list that is drawn as it is scrolled");
      break;
    }
    before = box.scrollTop;
    yield* scrollBox(box, before + Math.max(0.8 * Math.min(covered, box.clientHeight), 100));
  }
  const list = listIn(holder);
  if (list && new Set(rows.map(({ words }) => words)).size > list.childElementCount) {
    rows.sort((a, b) => a.top - b.top || a.left - b.left);
    wholeLists.set(list, rows.map(({ html }) => html));
  }
}

async function* scrollThrough(box) {
  for (let screens = 0, growths = 0; !isAtEnd(box); screens++) {
    if (growths >= GROWTHS || isOutOfTime()) {
      if (growths) unread.add("what loads as the page is scrolled further");
      return;
    }
    const { scrollTop, scrollHeight, clientHeight } = box;
    yield* scrollBox(box, screens < SCREENS ? scrollTop + clientHeight : scrollHeight);
    const holder = recycledList();
    if (holder && box.contains(holder)) return yield* readWholeList(holder, box);
    if (box.scrollTop === scrollTop) return;
    const hadReachedEnd = box.scrollTop + 2 * clientHeight >= scrollHeight;
    if (hadReachedEnd && box.scrollHeight > scrollHeight) growths++;
  }
}
