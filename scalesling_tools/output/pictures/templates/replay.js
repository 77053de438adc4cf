// Plays the run that is chosen in a figure. `rewind` puts the level back as it is typed.
function setUpReplay(figure) {
  const { seconds, rate, bodies } = JSON.parse(figure.querySelector(".runs").selectedOptions[0].dataset.frames);
  const [scene, play, time, clock] = [".scene", ".play", ".time", "output"].map((name) => figure.querySelector(name));
  const elements = new Map(
    [...scene.querySelectorAll("[data-body]")].map((element) => [element.dataset.body, element]),
  );
  const typedPose = (id) =>
    elements
      .get(id)
      .getAttribute("transform")
      .match(/-?[\d.]+(?:e[-+]?\d+)?/g)
      .map(Number);
  const typed = Object.fromEntries(Object.keys(bodies).map((id) => [id, typedPose(id)]));
  const ties = [...scene.querySelectorAll("[data-tie]")].map((tie) => {
    const line = tie.querySelector("line");
    return [
      tie,
      line,
      tie.dataset.tie
        .split(" ")
        .map((id, end) => [id, ...["x", "y"].map((axis) => +line.getAttribute(axis + (end + 1)))]),
    ];
  });
  let request = null;
  time.max = Math.ceil(seconds / time.step) * time.step;

  // Null once the body is destroyed.
  function poseAt(id, moment) {
    if (!moment) return typed[id];
    const at = Math.min(moment * rate, bodies[id].length - 1);
    const [before, after] = [bodies[id][Math.floor(at)], bodies[id][Math.ceil(at)]];
    // The next shot is not where the last one went to.
    const leaps =
      id < 0 && before && after?.every((value, axis) => axis > 1 || Math.abs(value - typed[id][axis]) < 0.1);
    return before && after && !leaps ? before.map((value, axis) => value + (after[axis] - value) * (at % 1)) : before;
  }

  function carried([id, x, y], moment) {
    if (!bodies[id]) return [x, y];
    const [[x0, y0, angle0], now] = [typed[id], poseAt(id, moment)];
    const point =
      now &&
      new DOMMatrix()
        .translate(now[0], now[1])
        .rotate(now[2] - angle0)
        .transformPoint({ x: x - x0, y: y - y0 });
    return point && [point.x, point.y];
  }

  function seek(moment) {
    time.value = moment;
    clock.value = `${moment.toFixed(1)} s`;
    scene.classList.toggle("under-way", moment > 0);
    for (const id in bodies) {
      const pose = poseAt(id, moment);
      elements.get(id).style.display = pose ? "" : "none";
      if (pose) elements.get(id).setAttribute("transform", `translate(${pose[0]} ${pose[1]}) rotate(${pose[2]})`);
    }
    for (const [tie, line, ends] of ties) {
      const points = ends.map((end) => carried(end, moment));
      tie.style.display = points.every(Boolean) ? "" : "none";
      points.filter(Boolean).forEach(([x, y], rank) => {
        const pin = tie.querySelectorAll("circle")[rank];
        line.setAttribute(`x${rank + 1}`, x);
        line.setAttribute(`y${rank + 1}`, y);
        pin?.setAttribute("cx", x);
        pin?.setAttribute("cy", y);
      });
    }
  }

  function stop() {
    cancelAnimationFrame(request);
    request = null;
    play.textContent = "Play";
  }

  play.onclick = () => {
    if (request !== null) return stop();
    const start = performance.now() - (time.valueAsNumber < seconds - time.step ? time.valueAsNumber * 1000 : 0);
    play.textContent = "Pause";
    (function advance() {
      const moment = Math.min((performance.now() - start) / 1000, seconds);
      seek(moment);
      if (moment < seconds) request = requestAnimationFrame(advance);
      else stop();
    })();
  };
  time.oninput = () => {
    stop();
    seek(time.valueAsNumber);
  };
  return {
    seek,
    rewind() {
      stop();
      seek(0);
    },
  };
}
