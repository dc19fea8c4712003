// What Streamlit's widgets cannot do. It is fixed: no page text is ever put into it.
(() => {
  if (window.scrapemind) return;
  window.scrapemind = true;

  const URL_BOX = ".st-key-url input";
  const TEXT = ".st-key-fields > :last-child :is(input, textarea)";
  const find = (selector) => document.querySelector(selector);
  const textOf = (button) => button.parentElement.querySelector("pre").textContent;

  async function copy(button) {
    const label = button.lastElementChild;
    try {
      await navigator.clipboard.writeText(textOf(button));
      label.textContent = "Copied";
    } catch {
      label.textContent = "The browser refused: use Download";
    }
    setTimeout(() => (label.textContent = "Copy"), 3000);
  }

  function download(button) {
    const file = new Blob([textOf(button)], { type: "text/plain;charset=utf-8" });
    const link = document.createElement("a");
    Object.assign(link, { href: URL.createObjectURL(file), download: "answer.txt" }).click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  function jump(button) {
    const turn = button.closest(".sm-turn, .st-key-turn");
    const chunk = turn.querySelector(`[data-chunk="${button.dataset.jump}"]`);
    chunk.focus({ preventScroll: true });
    (chunk.querySelector("mark") ?? chunk).scrollIntoView({ block: "center" });
  }

  // On a phone the sidebar covers the form that its button has just filled in.
  function turnToForm() {
    if (innerWidth < 768) find('[data-testid="stSidebarCollapseButton"] button').click();
    find(TEXT).focus();
  }

  // The server empties a question that it has taken, but a quick redraw can drop that message.
  let sent;
  const lastTurn = () => find(".st-key-taken i")?.dataset.turn ?? "";
  new MutationObserver(() => {
    if (!sent || lastTurn() <= sent.turn) return;
    const { box, value } = sent;
    sent = null;
    if (!box?.isConnected || box.value !== value) return;
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(box, "");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }).observe(document.body, { childList: true, subtree: true });

  function noteSent() {
    const box = find(".st-key-question input");
    sent = { box, value: box?.value, turn: lastTurn() };
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.matches(".st-key-ask *")) noteSent();
    if (button?.matches("[data-copy]")) copy(button);
    if (button?.matches("[data-download]")) download(button);
    if (button?.matches("[data-jump]")) jump(button);
    if (button?.matches('[class*="st-key-open-"] *')) turnToForm();
    if (button?.matches('[class*="st-key-again-"] *')) find(TEXT).scrollIntoView({ block: "center" });
  });

  // Reading starts when the URL box is left, before there is a question.
  const read = () => find(".st-key-read button").click();
  document.addEventListener("change", ({ target }) => target.matches(URL_BOX) && read());

  // A form's text is otherwise unknown to the server until it is submitted.
  document.addEventListener("focusout", ({ target, relatedTarget }) => {
    const isLeaving = target.matches(TEXT) && !relatedTarget?.closest(".st-key-fields");
    if (isLeaving && target.value) find(".st-key-keep button").click();
  });

  // Streamlit gives Enter to the form's oldest button, which a change of mode makes an unseen one.
  // In the URL box it leads on to the question, and submits only one that is already typed.
  function enter(event) {
    const { key, target, isComposing, ctrlKey, metaKey } = event;
    if (key !== "Enter" || isComposing || !target.matches(`${URL_BOX}, ${TEXT}`)) return;
    if (target.matches("textarea") && !(ctrlKey || metaKey)) return;
    event.stopPropagation();
    event.preventDefault();
    const text = find(TEXT);
    const submit = find(".st-key-ask button");
    submit.focus({ preventScroll: true }); // A box lets the server empty it only once it is left.
    if (target === text || text.value) submit.click();
    else read();
    text.focus();
    if (text.matches("input")) text.select(); // So what is typed next does not add to it.
  }
  document.addEventListener("keydown", enter, true);
})();
