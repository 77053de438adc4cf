"use strict";
const cards = [...document.querySelectorAll(".card")];
const detail = document.getElementById("detail");
const filter = document.getElementById("filter");
const problems = document.getElementById("problems");
let current = null;
let stopReplay = () => {};

function show(card) {
  stopReplay();
  current?.removeAttribute("aria-current");
  current = card;
  card.setAttribute("aria-current", "true");
  makeTabStop(card);
  detail.replaceChildren(document.getElementById(`level-${card.dataset.level}`).content.cloneNode(true));
  detail.scrollTop = 0;
  const figure = detail.querySelector("figure");
  let rewind = figure ? setUpReplay(figure) : () => {};
  figure?.querySelector(".runs").addEventListener("change", () => {
    rewind();
    rewind = setUpReplay(figure);
  });
  for (const button of detail.querySelectorAll(".finding button")) {
    button.addEventListener("click", () => {
      rewind();
      select(button.ariaExpanded === "true" ? null : button);
    });
  }
  if (!figure) select(detail.querySelector(".finding button"));
}

// The list is one tab stop; the arrow keys move within it.
function makeTabStop(stop) {
  for (const card of cards) card.tabIndex = card === stop ? 0 : -1;
}

function select(chosen) {
  for (const button of detail.querySelectorAll(".finding button")) {
    button.ariaExpanded = String(button === chosen);
    button.nextElementSibling.hidden = button !== chosen;
  }
  const bodies = chosen?.dataset.bodies.split(" ").filter(Boolean) ?? [];
  detail.querySelector(".scene")?.classList.toggle("selecting", bodies.length > 0);
  for (const part of detail.querySelectorAll(".scene [data-body], .scene [data-mark]")) {
    const selected = part.dataset.mark ? part.dataset.mark === chosen?.dataset.mark : bodies.includes(part.dataset.body);
    part.classList.toggle("selected", selected);
  }
}

// Returns a function that puts the level back as typed.
function setUpReplay(figure) {
  const { seconds, rate, bodies } = JSON.parse(figure.querySelector(".runs").selectedOptions[0].dataset.frames);
  const [scene, play, time, clock] = [".scene", ".play", ".time", "output"].map((name) => figure.querySelector(name));
  const movers = Object.entries(bodies).map(([id, frames]) => [scene.querySelector(`[data-body="${id}"]`), frames]);
  const ties = [...scene.querySelectorAll("[data-tie]")].map((tie) => {
    const line = tie.querySelector("line");
    const ends = tie.dataset.tie.split(" ").map((id, end) => [bodies[id], ...["x", "y"].map((axis) => +line.getAttribute(axis + (end + 1)))]);
    return [line, tie.querySelectorAll("circle"), ends];
  });
  let request = null;
  time.max = seconds;

  function poseAt(frames, moment) {
    const at = Math.min(moment * rate, frames.length - 1);
    const [before, after] = [frames[Math.floor(at)], frames[Math.ceil(at)]];
    return before.map((value, axis) => value + (after[axis] - value) * (at % 1));
  }

  function carried([frames, x, y], moment) {
    if (!frames) return [x, y];
    const [[x0, y0, angle0], [x1, y1, angle1]] = [frames[0], poseAt(frames, moment)];
    const point = new DOMMatrix().translate(x1, y1).rotate(angle1 - angle0).transformPoint({ x: x - x0, y: y - y0 });
    return [point.x, point.y];
  }

  function seek(moment) {
    time.value = moment;
    clock.value = `${moment.toFixed(1)} s`;
    scene.classList.toggle("replaying", moment > 0);
    for (const [element, frames] of movers) {
      const [x, y, angle] = poseAt(frames, moment);
      element.setAttribute("transform", `translate(${x} ${y}) rotate(${angle})`);
    }
    for (const [line, pins, ends] of ties) {
      ends.forEach((end, rank) => {
        const [x, y] = carried(end, moment);
        line.setAttribute(`x${rank + 1}`, x);
        line.setAttribute(`y${rank + 1}`, y);
        pins[rank]?.setAttribute("cx", x);
        pins[rank]?.setAttribute("cy", y);
      });
    }
  }

  stopReplay = () => {
    cancelAnimationFrame(request);
    request = null;
    play.textContent = "Play";
  };
  play.onclick = () => {
    if (request !== null) return stopReplay();
    const start = performance.now() - (time.valueAsNumber < seconds ? time.valueAsNumber * 1000 : 0);
    play.textContent = "Pause";
    (function advance() {
      const moment = Math.min((performance.now() - start) / 1000, seconds);
      seek(moment);
      if (moment < seconds) request = requestAnimationFrame(advance);
      else stopReplay();
    })();
  };
  time.oninput = () => {
    stopReplay();
    seek(time.valueAsNumber);
  };
  return () => {
    stopReplay();
    seek(0);
  };
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const card of cards) {
    const text = card.dataset.words.toLowerCase();
    card.hidden = !words.every((word) => text.includes(word)) || (problems.checked && card.classList.contains("pass"));
  }
  const visible = cards.filter((card) => !card.hidden);
  makeTabStop(visible.includes(current) ? current : visible[0]);
  document.getElementById("shown").value = `${visible.length} of ${cards.length}, worst first`;
}

const list = document.getElementById("cards");
list.addEventListener("click", (event) => {
  const card = event.target.closest(".card");
  if (card) show(card);
});
list.addEventListener("keydown", (event) => {
  const visible = cards.filter((card) => !card.hidden);
  const row = getComputedStyle(list).gridTemplateColumns.split(" ").length;
  const at = visible.indexOf(document.activeElement);
  const places = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - row, ArrowDown: at + row, Home: 0, End: visible.length - 1 };
  const next = visible[places[event.key]];
  if (!next) return;
  event.preventDefault();
  show(next);
  next.focus();
});
filter.addEventListener("input", applyFilter);
problems.addEventListener("change", applyFilter);
if (cards.length) show(cards[0]);
applyFilter();
