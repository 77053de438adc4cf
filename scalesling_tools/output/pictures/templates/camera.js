// Zoom and pan. `start` is a view in the level's own coordinates, which still holds when the level has been edited.
// The picture is laid out in the screen's own pixels, so that its text is the same size on any screen.
const MARGIN = { left: 46, bottom: 22 };
const BADGE_SPACING = 22;

function setUpCamera(picture, start, onMove) {
  const [left, top, scale, down, frameX, frameY, frameWidth, frameHeight] = picture.dataset.view.split(" ").map(Number);
  const find = (selector) => picture.querySelector(selector);
  const typed = (element, ...names) => names.map((name) => +element.getAttribute(name));
  const labels = [...picture.querySelectorAll(".measure")].map((label) => [label, typed(label, "x", "y")]);
  const badges = [...picture.querySelectorAll(".notes line")].map((line) => [
    find(`.badge[data-note="${line.dataset.note}"]`),
    line,
    typed(line, "x1", "y1"),
  ]);
  const home = { x: frameX + frameWidth / 2, y: frameY + frameHeight / 2, zoom: 1 };
  let camera = home;
  let width, height, factor;
  picture.removeAttribute("viewBox");
  picture.style.aspectRatio = frameWidth / (frameHeight * 1.1);

  const set = (element, values) => {
    for (const [name, value] of Object.entries(values)) element.setAttribute(name, value);
  };
  const onScreen = ([x, y]) => [
    (width + MARGIN.left) / 2 + (x - camera.x) * factor,
    height / 2 + (y - camera.y) * factor,
  ];

  function ticks(origin, axis, from, to) {
    const perUnit = scale * factor;
    const decade = 10 ** Math.floor(Math.log10(70 / perUnit));
    const step = decade * [1, 2, 5, 10].find((times) => decade * times * perUnit >= 70);
    const zero = onScreen([0, 0])[axis] - origin * perUnit;
    const found = [];
    for (let count = Math.ceil((from - zero) / perUnit / step); zero + count * step * perUnit < to; count++) {
      found.push([zero + count * step * perUnit, +(count * step * (axis ? down : 1)).toPrecision(10)]);
    }
    return found;
  }

  function drawAxes() {
    const [across, up] = [ticks(left, 0, MARGIN.left, width - 14), ticks(top, 1, 8, height)];
    const label = (value, x, y, anchor) => `<text x="${x}" y="${y}" text-anchor="${anchor}">${value}</text>`;
    set(find(".grid"), {
      d: across.map(([x]) => `M${x} 0V${height}`).join("") + up.map(([y]) => `M0 ${y}H${width}`).join(""),
    });
    set(find(".margins"), { d: `M0 0H${MARGIN.left}V${height}H${width + 1}v${MARGIN.bottom + 1}H0Z` });
    find(".axes").innerHTML = [
      ...across.map(([x, value]) => label(value, x, height + 15, "middle")),
      ...up.map(([y, value]) => label(value, MARGIN.left - 5, y + 4, "end")),
    ].join("");
  }

  // Each number takes the first free place along a spiral. One whose mark is out of sight goes with it.
  function placeNotes() {
    const taken = [];
    const within = (value, least, most) => Math.min(Math.max(value, least), most);
    for (const [badge, line, anchor] of badges) {
      const [x1, y1] = onScreen(anchor);
      const gone = camera !== home && (x1 < MARGIN.left || x1 > width || y1 < 0 || y1 > height);
      badge.style.visibility = line.style.visibility = gone ? "hidden" : "";
      if (gone) continue;
      let x2, y2;
      for (let rank = 0; rank < 2000; rank++) {
        const [radius, turn] = [BADGE_SPACING * Math.sqrt(0.7 + rank / 4), rank * 2.4 - Math.PI / 4];
        x2 = within(x1 + radius * Math.cos(turn), MARGIN.left + 12, width - 12);
        y2 = within(y1 + radius * Math.sin(turn), 12, height - 12);
        if (taken.every(([x, y]) => Math.hypot(x - x2, y - y2) >= BADGE_SPACING)) break;
      }
      taken.push([x2, y2]);
      set(line, { x1, y1, x2, y2 });
      set(badge, { transform: `translate(${x2} ${y2})` });
    }
    for (const [label, place] of labels) {
      const [x, y] = onScreen(place);
      set(label, { x, y });
    }
  }

  function draw() {
    [width, height] = [picture.clientWidth, picture.clientHeight - MARGIN.bottom];
    if (width <= MARGIN.left || height <= 0) return;
    factor = camera.zoom * Math.min((width - MARGIN.left) / frameWidth, height / frameHeight);
    set(find(".world"), { transform: `translate(${onScreen([0, 0]).join(" ")}) scale(${factor})` });
    picture.style.setProperty("--zoom", factor);
    picture.classList.toggle("zoomed", camera.zoom > 1.001);
    drawAxes();
    placeNotes();
  }

  function moveTo(next) {
    camera = next;
    draw();
    onMove(camera === home ? null : inLevel());
  }

  const inLevel = () => ({ x: left + camera.x / scale, y: top + camera.y / scale, pixels: scale * factor });

  // The middle and the size of what is selected, on the screen.
  function selection() {
    const [own, boxes] = [
      picture.getBoundingClientRect(),
      [...picture.querySelectorAll("[data-body].selected")].map((body) => body.getBoundingClientRect()),
    ];
    const [x1, y1] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
    const [x2, y2] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
    const isInView = x1 >= own.left + MARGIN.left && x2 <= own.left + width && y1 >= own.top && y2 <= own.top + height;
    return boxes.length
      ? { clientX: (x1 + x2) / 2, clientY: (y1 + y2) / 2, across: x2 - x1, down: y2 - y1, isInView }
      : undefined;
  }

  const fromMiddle = (point) => {
    const box = picture.getBoundingClientRect();
    return point
      ? [point.clientX - box.left - (width + MARGIN.left) / 2, point.clientY - box.top - height / 2]
      : [0, 0];
  };

  function showSelection() {
    const chosen = selection();
    if (!chosen || chosen.isInView || camera === home) return;
    const [dx, dy] = fromMiddle(chosen);
    const fits = 0.85 * Math.min((width - MARGIN.left) / chosen.across, height / chosen.down);
    moveTo({ x: camera.x + dx / factor, y: camera.y + dy / factor, zoom: camera.zoom * Math.min(fits, 1) });
  }

  const pan = (dx, dy) => moveTo({ ...camera, x: camera.x - dx / factor, y: camera.y - dy / factor });

  function zoom(times, about) {
    const next = Math.min(Math.max(camera.zoom * times, 0.05), 40);
    const [share, [dx, dy]] = [(1 - camera.zoom / next) / factor, fromMiddle(about)];
    moveTo({ x: camera.x + dx * share, y: camera.y + dy * share, zoom: next });
  }

  const pointers = new Map();
  let travelled = 0;
  picture.onwheel = (event) => {
    // The picture is pinned over the page, so the plain wheel must go on scrolling that. A pinch sets Ctrl too.
    if (!(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event);
  };
  picture.onpointerdown = (event) => {
    pointers.set(event.pointerId, event);
    travelled = 0;
  };
  picture.onpointerup = picture.onpointercancel = picture.onpointerleave = (event) => pointers.delete(event.pointerId);
  picture.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    const other = [...pointers.values()].find((body) => body !== before);
    pointers.set(event.pointerId, event);
    travelled += apart(before, event);
    if (travelled < 4) return;
    // Once it is captured, the click that ends a drag no longer lands on a mark.
    picture.setPointerCapture(event.pointerId);
    if (other) zoom(apart(event, other) / (apart(before, other) || 1), other);
    else pan(event.clientX - before.clientX, event.clientY - before.clientY);
  };
  const observer = new ResizeObserver(draw);
  observer.observe(picture);
  draw();
  if (start) moveTo({ x: (start.x - left) * scale, y: (start.y - top) * scale, zoom: start.pixels / scale / factor });
  // A key or a button zooms on the selected finding, and keeps it in the middle.
  const step = (times) => () => {
    const [dx, dy] = fromMiddle(selection());
    camera = { ...camera, x: camera.x + dx / factor, y: camera.y + dy / factor };
    zoom(times);
  };

  const keys = {
    "+": step(1.5),
    "=": step(1.5),
    "-": step(1 / 1.5),
    0: () => moveTo(home),
    ArrowLeft: () => pan(60, 0),
    ArrowRight: () => pan(-60, 0),
    ArrowUp: () => pan(0, 60),
    ArrowDown: () => pan(0, -60),
  };
  return { keys, showSelection, close: () => observer.disconnect() };
}
