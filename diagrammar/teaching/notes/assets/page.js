// A proof opens at its first step. Without scripts it opens whole.
function foldProofs() {
  for (const proof of document.querySelectorAll("details.proof:not([open])")) {
    const steps = [...proof.querySelector("ol").children];
    if (steps.length < 2) continue;
    const controls = document.createElement("div");
    let shown = 0;
    const show = (count) => {
      shown = count;
      steps.forEach((step, index) => (step.hidden = index >= shown));
      controls.hidden = shown >= steps.length;
    };
    for (const [label, count] of [["Next step", () => shown + 1], ["All steps", () => steps.length]]) {
      const button = controls.appendChild(document.createElement("button"));
      button.textContent = label;
      button.onclick = () => show(count());
    }
    proof.append(controls);
    show(1);
  }
}

const slideNumber = () => Number(location.hash.slice(1)) || 1;
const slides = () => [...document.querySelectorAll(".slides section")];

function showSlide() {
  const current = Math.min(slideNumber(), slides().length);
  slides().forEach((slide, index) => slide.classList.toggle("away", index + 1 !== current));
}

function turn(by) {
  const next = slideNumber() + by;
  if (next >= 1 && next <= slides().length) location.hash = next;
}

addEventListener("hashchange", showSlide);
addEventListener("keydown", (event) => {
  if (event.key === " " && event.target !== document.body) return;
  const by = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (by) turn(by);
});
let touched = 0;
addEventListener("touchstart", (event) => (touched = event.touches[0].clientX));
addEventListener("touchend", (event) => {
  const moved = touched - event.changedTouches[0].clientX;
  if (Math.abs(moved) > 80) turn(Math.sign(moved));
});
foldProofs();
showSlide();
