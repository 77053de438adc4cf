// The list of levels, and the one that is open. Its address is the page's fragment, and the rest of the reader's place
// is kept in the history, so that Back and a reload both return to it.
const cards = [...document.querySelectorAll(".card")];
const [detail, list, filter, problems] = ["detail", "cards", "filter", "problems"].map((id) =>
  document.getElementById(id),
);
const findings = () => [...detail.querySelectorAll(".finding button")];
let current = null;
let camera = null;
let replay = null;
let place = {};
let saving = null;
// While the filter hides the level that was opened, another is on show. This is the one to go back to.
let setAside = null;
// The filter as it was before the latest keystroke.
let appliedFilter = {};
// Under `watch`, a half-written file may lack the level that the address names. This is the place in it.
let awaitedPlace = null;

function savePlace() {
  const [time, runs] = [".time", ".runs"].map((name) => detail.querySelector(name));
  place.scroll = [detail.scrollTop, list.scrollTop, scrollY];
  if (time) Object.assign(place, { time: time.valueAsNumber, run: runs.value });
  history.replaceState({ ...(awaitedPlace ?? place), ...appliedFilter }, "");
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
  if (!card) return detail.replaceChildren(cards.length ? "No level matches the filter." : "");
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
      camera?.showSelection();
    };
  }
  const selected = sameFinding(kept.finding);
  select(selected ?? (figure ? null : findings()[0]));
  // A finding that a half-written save took away is selected again when it is back.
  if (kept.finding && !selected) place.finding = kept.finding;
  if (kept.time) replay?.seek(kept.time);
  detail.scrollTop = place.scroll?.[0] ?? 0;
}

// Its number changes as other findings come and go, its measure as it is worked on, and its objects' places in the file.
const nameOf = (button) => ({ rule: button.dataset.rule, names: JSON.parse(button.dataset.names) });

function sameFinding(old) {
  const shared = (button) => nameOf(button).names.filter((name) => old.names.includes(name)).length;
  const alike = findings().filter(
    (button) => button.dataset.rule === old?.rule && (shared(button) || !old.names.length),
  );
  return alike.sort((a, b) => shared(b) - shared(a))[0];
}

// A reload under `watch` keeps the control that had the focus.
const FOCUSABLE = [
  "#filter",
  "#problems",
  ".card[aria-current]",
  ".play",
  ".time",
  ".runs",
  "[aria-expanded=true]",
  "#detail",
];
function rememberFocus() {
  place.focus = FOCUSABLE.find((selector) => document.activeElement.matches(selector));
}

function setUpFigure(figure) {
  detail.querySelector(".legend").append(document.getElementById("legend").content.cloneNode(true));
  camera = setUpCamera(figure.querySelector(".scene"), place.camera, (moved) => remember({ camera: moved }));
  const runs = figure.querySelector(".runs");
  runs.selectedIndex = Math.max(
    [...runs.options].findIndex((element) => element.value === place.run),
    0,
  );
  replay = setUpReplay(figure);
  runs.onchange = () => {
    replay.rewind();
    replay = setUpReplay(figure);
  };
  for (const button of figure.querySelectorAll("[data-key]")) button.onclick = camera.keys[button.dataset.key];
  figure.querySelector(".scene").onclick = (event) => {
    const { mark, note, body } = event.target.closest("[data-mark], [data-note], [data-body]")?.dataset ?? {};
    const button = findings().find(
      (element) => element.dataset.mark === (mark ?? note) || element.dataset.bodies.split(" ").includes(body),
    );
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
  const related = chosen?.dataset.related.split(" ") ?? [];
  detail.querySelector(".scene")?.classList.toggle("selecting", bodies.length > 0);
  for (const part of detail.querySelectorAll(".scene :is([data-body], [data-mark], [data-note])")) {
    const { mark, note, body } = part.dataset;
    part.classList.toggle("related", related.includes(body));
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

// Each level that is opened has an entry in the history. One that the filter only put on show gives up its entry.
function open(card, kept = {}) {
  if (setAside) history.replaceState(null, "", card.hash);
  else {
    savePlace();
    history.pushState(null, "", card.hash);
  }
  [setAside, awaitedPlace] = [null, null];
  show(card, kept);
}

const readFilter = () => ({ filter: filter.value, problems: problems.checked });

function followFilter() {
  const visible = applyFilter();
  if (setAside && !setAside.card.hidden) open(setAside.card, setAside.place);
  else if (!visible.includes(current)) {
    const hidden = setAside ?? (current && { card: current, place });
    open(visible[0] ?? hidden.card);
    if (!visible.length) show(null);
    setAside = hidden;
  }
  appliedFilter = readFilter();
  remember();
}

function openFromAddress() {
  const kept = history.state ?? {};
  const decoded = (hash) => new URLSearchParams(`a=${hash.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("a");
  const address = decoded(location.hash);
  const named = cards.find((card) => decoded(card.hash) === address);
  [filter.value, problems.checked] = [kept.filter ?? "", kept.problems ?? false];
  if (!applyFilter().includes(named ?? cards.find((card) => !card.hidden))) {
    [filter.value, problems.checked] = ["", false];
    applyFilter();
  }
  appliedFilter = readFilter();
  setAside = null;
  awaitedPlace = address && !named && document.body.dataset.follow ? kept : null;
  const sameFile = cards.find((card) => address.startsWith(`${decoded(card.hash)}#`));
  const card = named ?? sameFile ?? cards.find((other) => !other.hidden);
  show(card, named ? kept : {});
  if (kept.focus) document.querySelector(kept.focus)?.focus({ preventScroll: true });
  place.focus = undefined;
  if (address && !named && card) {
    const note = Object.assign(document.createElement("p"), { className: "facts", role: "status" });
    note.textContent = `${address.slice(1)} is not in this report.`;
    detail.prepend(note);
  }
  if (card && !awaitedPlace) history.replaceState({ ...place, ...appliedFilter }, "", card.hash);
  list.scrollTop = kept.scroll?.[1] ?? list.scrollTop;
  if (kept.scroll) scrollTo(0, kept.scroll[2]);
  else if (named) card.scrollIntoView({ block: "nearest" });
}

const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey);

list.addEventListener("click", (event) => {
  const card = event.target.closest(".card");
  if (!card || !isPlain(event) || event.shiftKey) return;
  event.preventDefault();
  if (card !== current || setAside) open(card);
  // On a narrow screen the level is under the list.
  if (detail.getBoundingClientRect().top > list.getBoundingClientRect().top) detail.scrollIntoView();
});
list.addEventListener("keydown", (event) => {
  const visible = cards.filter((card) => !card.hidden);
  const row = getComputedStyle(list).gridTemplateColumns.split(" ").length;
  const at = visible.indexOf(document.activeElement);
  const places = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    ArrowUp: at - row,
    ArrowDown: at + row,
    Home: 0,
    End: visible.length - 1,
  };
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
for (const control of cards.length ? [filter, problems] : []) control.addEventListener("input", followFilter);
document.addEventListener("scroll", () => remember(), true);
addEventListener("popstate", openFromAddress);
addEventListener("beforeunload", savePlace);
openFromAddress();
