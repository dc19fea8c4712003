// What Streamlit's widgets cannot do. It is fixed: no page text is ever put into it.
(() => {
  if (window.scrapemind) return;
  window.scrapemind = true;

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

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.matches("[data-copy]")) copy(button);
    if (button?.matches("[data-download]")) download(button);
    if (button?.matches("[data-jump]")) jump(button);
  });

  // The URL is outside the form, so that reading starts before there is a question.
  // Enter there still leads on to the question, and submits one that is already typed.
  document.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Enter" || !target.matches(".st-key-url input") || !target.value) return;
    const question = document.querySelector(".st-key-question input");
    question.focus();
    if (question.value) document.querySelector(".st-key-ask button").click();
  });
})();
