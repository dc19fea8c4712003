// Tabs that need no script: a style sheet shows a panel while a radio button or a box is checked.
const SWITCHES = 200;

// Which of `hidden` are shown once `input` is switched. It is put back, and no event is sent.
const shownBy = (input, hidden) => {
  const isItsGroup = (other) => other.name === input.name && other.form === input.form;
  const chosen = [...document.querySelectorAll("input[type=radio]:checked")].find(isItsGroup);
  input.checked = !input.checked;
  const shown = hidden.filter(isInContent);
  input.checked = !input.checked;
  if (input.type === "radio" && chosen) chosen.checked = true;
  return shown;
};

// Marks such panels to be read. Gives the switches of figures that would then have no name.
const markSwitchedPanels = () => {
  const inputs = [...document.querySelectorAll("input[type=checkbox], input[type=radio]:not(:checked)")]
    .filter((input) => !input.disabled && !input.closest(AROUND_THE_CONTENT))
    .slice(0, SWITCHES);
  if (!inputs.length) return [];
  const hidden = [...document.querySelectorAll("body :not(script, style, label *)")].filter(
    (element) => !isShown(element) && isShown(element.parentElement) && wordsOf(element),
  );
  const nameless = new Set();
  for (const input of inputs) {
    const label = wordsOf(input.labels[0]);
    for (const panel of shownBy(input, hidden).filter((one) => !followsAControl(one))) {
      // The label of a box may name either of its states.
      if (input.type === "radio" && label && panel.matches("div, section, article")) {
        switchedPanels.set(panel, { role: "tabpanel", "aria-label": label });
      } else if (panel.matches("pre > *") || !/\d/.test(wordsOf(panel))) {
        switchedPanels.set(panel, { hidden: "until-found" });
      } else {
        nameless.add(input.labels[0] ?? input);
      }
    }
  }
  return [...nameless];
};
