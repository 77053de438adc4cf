// The list of levels, and the one that is open. Its address is the page's fragment, and the rest of the reader's place
// is kept in the history, so that Back and a reload both return to it.
const cards = [...document.querySelectorAll(".card")];
const [detail, list, filter, problems] = ["detail", "cards", "filter", "problems"].map((id) => document.getElementById(id));
const findings = () => [...detail.querySelectorAll(".finding button")];
let current = null;
let camera = null;
let replay = null;
let place = {};
let saving = null;

function savePlace() {
  Object.assign(place, { filter: filter.value, problems: problems.checked, scroll: [detail.scrollTop, list.scrollTop, scrollY] });
  history.replaceState(place, "");
}

// Browsers limit how often the history may be written.
function remember(more = {}) {
  Object.assign(place, more);
  clearTimeout(saving);
  saving = setTimeout(savePlace, 100);
}

function show(card, kept = {}) {
  replay?.rewind();
  camera?.close();
  current?.removeAttribute("aria-current");
  [current, place, replay, camera] = [card, { ...kept }, null, null];
  if (!card) return detail.replaceChildren("No level matches the filter.");
  card.setAttribute("aria-current", "true");
  makeTabStop(card);
  detail.replaceChildren(document.getElementById(`level-${card.dataset.level}`).content.cloneNode(true));
  document.title = `${detail.querySelector("h2").textContent} · scalesling`;
  const figure = detail.querySelector("figure");
  if (figure) setUpFigure(figure);
  for (const button of findings()) {
    button.onclick = () => {
      select(button.ariaExpanded === "true" ? null : button);
      reveal(button);
    };
  }
  select(findings().find((button) => nameOf(button) === place.finding) ?? (figure ? null : findings()[0]));
  detail.scrollTop = place.scroll?.[0] ?? 0;
}

// Its number changes as other findings come and go, and its measure as it is worked on.
const nameOf = (button) => `${button.querySelector("b").textContent} ${button.dataset.bodies}`;

function setUpFigure(figure) {
  detail.querySelector(".legend").append(document.getElementById("legend").content.cloneNode(true));
  camera = setUpCamera(figure.querySelector(".scene"), place.camera, (moved) => remember({ camera: moved }));
  replay = setUpReplay(figure);
  figure.querySelector(".runs").onchange = () => {
    replay.rewind();
    replay = setUpReplay(figure);
  };
  for (const button of figure.querySelectorAll("[data-key]")) button.onclick = camera.keys[button.dataset.key];
  figure.querySelector(".scene").onclick = (event) => {
    const { mark, note, body } = event.target.closest("[data-mark], [data-note], [data-body]")?.dataset ?? {};
    const button = findings().find((each) => each.dataset.mark === (mark ?? note) || each.dataset.bodies.split(" ").includes(body));
    if (!button) return;
    select(button);
    button.focus({ preventScroll: true });
    reveal(button);
  };
  for (const button of findings()) button.onfocus = () => button.matches(":focus-visible") && reveal(button);
}

// The picture stays on top, so what is scrolled to must clear it.
function reveal(button) {
  button.parentElement.style.scrollMarginTop = `${(detail.querySelector("figure")?.offsetHeight ?? 0) + 8}px`;
  button.parentElement.scrollIntoView({ block: "nearest" });
}

// The list is one tab stop; the arrow keys move within it.
function makeTabStop(stop) {
  for (const card of cards) card.tabIndex = card === stop ? 0 : -1;
}

function select(chosen) {
  replay?.rewind();
  for (const button of findings()) {
    button.ariaExpanded = String(button === chosen);
    button.nextElementSibling.hidden = button !== chosen;
  }
  const bodies = chosen?.dataset.bodies.split(" ").filter(Boolean) ?? [];
  detail.querySelector(".scene")?.classList.toggle("selecting", bodies.length > 0);
  for (const part of detail.querySelectorAll(".scene :is([data-body], [data-mark], [data-note])")) {
    const { mark, note, body } = part.dataset;
    part.classList.toggle("selected", body ? bodies.includes(body) : (mark ?? note) === chosen?.dataset.mark);
  }
  remember({ finding: chosen && nameOf(chosen) });
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const card of cards) {
    const text = card.dataset.words.toLowerCase();
    card.hidden = !words.every((word) => text.includes(word)) || (problems.checked && card.classList.contains("pass"));
  }
  const visible = cards.filter((card) => !card.hidden);
  document.getElementById("shown").value = `${visible.length} of ${cards.length}, worst first`;
  return visible;
}

function open(card) {
  if (card === current) return;
  savePlace();
  history.pushState(null, "", card.hash);
  show(card);
}

function openFromAddress() {
  const kept = history.state ?? {};
  const plain = (hash) => new URLSearchParams(`a=${hash.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("a");
  const named = cards.find((card) => plain(card.hash) === plain(location.hash));
  [filter.value, problems.checked] = [kept.filter ?? "", kept.problems ?? false];
  const visible = applyFilter();
  const card = named && !named.hidden ? named : visible[0];
  show(card, card === named ? kept : {});
  if (location.hash && !named) {
    const note = Object.assign(document.createElement("p"), { className: "facts", role: "status" });
    note.textContent = `${plain(location.hash).slice(1)} is not in this report.`;
    detail.prepend(note);
  }
  if (card) history.replaceState(place, "", card.hash);
  list.scrollTop = kept.scroll?.[1] ?? list.scrollTop;
  if (kept.scroll) scrollTo(0, kept.scroll[2]);
  else if (named) card?.scrollIntoView({ block: "nearest" });
}

const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey);

list.addEventListener("click", (event) => {
  const card = event.target.closest(".card");
  if (!card || !isPlain(event) || event.shiftKey) return;
  event.preventDefault();
  open(card);
});
list.addEventListener("keydown", (event) => {
  const visible = cards.filter((card) => !card.hidden);
  const row = getComputedStyle(list).gridTemplateColumns.split(" ").length;
  const at = visible.indexOf(document.activeElement);
  const places = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - row, ArrowDown: at + row, Home: 0, End: visible.length - 1 };
  const next = visible[places[event.key]];
  if (!next || !isPlain(event) || event.shiftKey) return;
  event.preventDefault();
  open(next);
  next.focus();
});
document.addEventListener("keydown", (event) => {
  const act = camera?.keys[event.key];
  if (!act || !isPlain(event) || event.target === filter || (event.key.startsWith("Arrow") && !event.shiftKey)) return;
  event.preventDefault();
  act();
});
for (const control of [filter, problems]) {
  control.addEventListener("input", () => {
    const visible = applyFilter();
    if (!visible.includes(current)) show(visible[0]);
    if (current) history.replaceState(place, "", current.hash);
    remember();
  });
}
document.addEventListener("scroll", () => remember(), true);
addEventListener("popstate", openFromAddress);
addEventListener("beforeunload", savePlace);
openFromAddress();
