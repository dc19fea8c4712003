// Runs before a page's own scripts, and tells when the page has come to rest.
// The scripts beside this one follow it in one scope, and use what it declares.
const PATIENCE = 3000; // After loading. Later timers and changes are tickers and carousels.
const REACTION = 1000; // The same, after a press or a scroll.
const STILLNESS = 60;
const { setTimeout: setTimer, setInterval: setTicker, clearTimeout: clearTimer } = window;
const timers = new Set();
let changedAt = 0;
let awaitedUntil = Infinity;
let actedAt = null;
let triedToLeave = false;

const noteChange = () => (changedAt = performance.now());
addEventListener("load", () => (awaitedUntil = noteChange() + PATIENCE));

addEventListener("beforeunload", () => void (triedToLeave = true));

const isAwaited = (delay) => {
  const now = performance.now();
  const isReaction = actedAt === null || now < Math.max(actedAt, changedAt) + STILLNESS;
  return isReaction && delay <= PATIENCE && now + delay < awaitedUntil;
};

const waitFor = (id, delay) => {
  if (isAwaited(delay)) {
    timers.add(id);
    setTimer(() => timers.delete(id) && noteChange(), delay);
  }
  return id;
};

window.setTimeout = (work, delay, ...rest) => waitFor(setTimer(work, delay, ...rest), +delay || 0);
window.setInterval = (work, delay, ...rest) => {
  const id = setTicker(work, delay, ...rest);
  return delay <= REACTION ? waitFor(id, +delay) : id; // Only its first round.
};
window.clearTimeout = window.clearInterval = (id) => {
  timers.delete(id);
  clearTimer(id);
};
// A socket stays open, so only its first message is waited for.
for (const name of ["WebSocket", "EventSource"]) {
  window[name] = class extends window[name] {
    constructor(...details) {
      super(...details);
      waitFor(this, REACTION);
      for (const type of ["message", "error"]) {
        this.addEventListener(type, () => timers.delete(this) && noteChange());
      }
    }
  };
}

const CHANGES = { childList: true, characterData: true, subtree: true };
let mutations = [];
new MutationObserver((records) => {
  noteChange();
  if (actedAt !== null) mutations = mutations.concat(records);
}).observe(document, CHANGES);

// Call before a press or a scroll. `mutations` then holds what came of it.
const beginAction = () => {
  mutations = [];
  triedToLeave = false;
  timers.clear();
  actedAt = performance.now();
  awaitedUntil = actedAt + REACTION;
};

const isAtRest = () => {
  const now = performance.now();
  if (actedAt === null && document.readyState !== "complete") return false;
  return timers.size === 0 && (now - changedAt > STILLNESS || now > awaitedUntil);
};

// Scrolling is slow, and brings nothing on unless a script watches for it.
let watchesScrolling = false;
const clickable = new WeakSet();
const watchesChanges = new WeakSet();
const listen = EventTarget.prototype.addEventListener;
EventTarget.prototype.addEventListener = function (type, ...rest) {
  watchesScrolling ||= type === "scroll" || type === "scrollend";
  if (type === "click" && this instanceof Element) clickable.add(this);
  if (type === "change" || type === "input") watchesChanges.add(this ?? window);
  return listen.call(this, type, ...rest);
};
const observe = IntersectionObserver.prototype.observe;
IntersectionObserver.prototype.observe = function (target) {
  watchesScrolling = true;
  return observe.call(this, target);
};

const wordsOf = (node) => (node?.textContent ?? "").replace(/\s+/g, " ").trim();
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

let requestsMade = 0;
for (const [owner, name] of [[window, "fetch"], [XMLHttpRequest.prototype, "send"]]) {
  const request = owner[name];
  owner[name] = function (...details) {
    requestsMade++;
    return request.apply(this, details);
  };
}
