// The controls, and the clock that the maps and plots follow.

/** Pixels to the metre to which following zooms in, and the most that can be had. */
const [FOLLOWING_SCALE, GREATEST_SCALE] = [9, 400];
const ZOOM_STEP = 1.6;
/** Seconds before a mark at which a jump to it lands, so that it is seen to happen. */
const RUN_UP = 1;

/** @param {string} id @returns {HTMLInputElement} */
const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

const stage = await unpack(control("stage").textContent ?? "");
const { takes, bounds } = stage;
const seconds = Math.max(...takes.map((take) => take.seconds), 1e-3);
const [moving, [together], whole] = ["moving", "together", "whole"].map((id) =>
  [...control(id).children].map((figure) => new View(figure, bounds)),
);
const plots = [new Plot("speed", "m/s", seconds), new Plot("force", "kN", seconds)];
const boxes = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("input.shown")]);
const tracks = takes.flatMap((take) => take.tracks).filter((track) => track.poses[X].length > 0);
const bodies = [...new Map(tracks.map((track) => [`${track.group} #${track.id}`, track])).entries()];

/** @returns {Camera} */
const fitted = () => ({ x: (bounds[0][0] + bounds[1][0]) / 2, y: (bounds[0][1] + bounds[1][1]) / 2, zoom: 1 });
let [camera, time, isPlaying, isInSight, lastFrame] = [fitted(), 0, false, false, 0];

const shownTakes = () => takes.filter((_, index) => boxes[index]?.checked ?? true);
const chosenBody = () => bodies[Number(control("body").value)]?.[1];
const areGhosts = () => control("ghosts")?.checked ?? false;
const leadingView = () => (areGhosts() ? together : moving[takes.indexOf(shownTakes()[0])]);

/** @param {View} view @param {Take[]} some */
function drawView(view, some) {
  const body = chosenBody();
  const [pose, score] = [poseOf(some[0], body, time), valueAt(some[0].scores, time)];
  const followed = control("follow").checked ? pose : undefined;
  if (followed && view === leadingView()) Object.assign(camera, { x: followed.x, y: followed.y });
  view.begin({ ...camera, ...(followed && { x: followed.x, y: followed.y }) });
  some.forEach((take, index) => view.moment(take, time, body, view === together ? take.colour : undefined, index > 0));
  view.end();
  const facts = [pose && `${body.group} #${body.id}: ${stage.states[pose.state]}`, score !== undefined && `${some[0].score_name} ${score}`];
  view.caption.textContent = view === together ? "" : facts.filter(Boolean).join(" · ");
}

/** Draws all that changes with time. */
function draw() {
  if (areGhosts()) drawView(together, shownTakes());
  else shownTakes().forEach((take) => drawView(moving[takes.indexOf(take)], [take]));
  plots.forEach((plot) => plot.show(shownTakes(), chosenBody(), time));
  control("time").value = String(time);
  control("clock").value = `${time.toFixed(1)} s`;
}

/** A row of marks for each run, over the scrubber. */
function drawMarks() {
  const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("marks"));
  const [pen, height] = [cleared(canvas), canvas.clientHeight / shownTakes().length];
  shownTakes().forEach((take, row) =>
    take.moments.forEach(([at, kind]) => {
      pen.fillStyle = stage.moment_colours[kind];
      pen.fillRect(((canvas.clientWidth - 2) * at) / seconds, row * height, 2, height - 1);
    }),
  );
}

/** Draws everything, after a change to what is shown or to the page's size. */
function layOut() {
  const shown = shownTakes();
  [control("moving").hidden, control("together").hidden] = [areGhosts(), !areGhosts()];
  control("player").classList.toggle("ghosts", areGhosts());
  boxes.forEach((box) => (box.disabled = box.checked && shown.length === 1));
  takes.forEach((take, index) => {
    const name = /** @type {HTMLElement} */ (together.figure.querySelectorAll(".name")[index]);
    name.hidden = moving[index].figure.hidden = !shown.includes(take);
    whole[index].begin(fitted());
    whole[index].whole(take);
    whole[index].end();
  });
  plots.forEach((plot) => plot.draw(shown, chosenBody()));
  drawMarks();
  draw();
}

/** @param {boolean} shouldPlay */
function play(shouldPlay) {
  isPlaying = shouldPlay;
  control("play").textContent = isPlaying ? "Pause" : "Play";
}

/** @param {number} second */
function seek(second) {
  time = Math.min(Math.max(second, 0), seconds);
  draw();
}

/** @param {number} now In milliseconds. */
function tick(now) {
  // A tab that has been hidden goes on where it was.
  const passed = Math.min((now - lastFrame) / 1000, 0.25) * Number(control("speed").value);
  if (isPlaying && isInSight) seek(time < seconds ? time + passed : 0);
  lastFrame = now;
  requestAnimationFrame(tick);
}

/** @param {number} factor */
function zoom(factor) {
  camera.zoom = Math.max(1, Math.min(camera.zoom * factor, GREATEST_SCALE / leadingView().fitting()));
  draw();
}

/** @param {1 | -1} direction */
function jump(direction) {
  const starts = shownTakes().flatMap((take) => take.moments.map(([at]) => Math.max(at - RUN_UP, 0)));
  const beyond = starts.filter((start) => (start - time) * direction > 0.05).sort((a, b) => (a - b) * direction);
  seek(beyond[0] ?? time);
}

/** Lets the pointer move a map, zoom it and pick bodies on it. @param {View} view @param {() => Take[]} takesOf */
function listen(view, takesOf) {
  let dragged = 0;
  view.canvas.onpointerdown = (event) => {
    dragged = 0;
    view.canvas.setPointerCapture(event.pointerId);
  };
  view.canvas.onpointermove = ({ buttons, movementX, movementY }) => {
    dragged += buttons && Math.hypot(movementX, movementY);
    if (!buttons || dragged < 4) return;
    control("follow").checked = false;
    Object.assign(camera, { x: camera.x - movementX / view.scale, y: camera.y + movementY / view.scale });
    draw();
  };
  view.canvas.onclick = (event) => {
    const body = dragged < 4 && view.bodyUnder(event, takesOf().flatMap((take) => posesAt(take, time)));
    if (!body) return;
    control("body").value = String(bodies.findIndex(([, other]) => isSame(other, body)));
    layOut();
  };
  view.canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-Math.max(-40, Math.min(event.deltaY, 40)) / 100));
  };
}

// A player who drove is what a recording is about. Otherwise the first body that moves is plotted.
const moves = (/** @type {Track} */ track) => track.poses[SPEED].filter((speed) => speed > 1).length > track.poses[SPEED].length / 4;
const subject = tracks.find((track) => track.group === "player" && moves(track)) ?? tracks.find(moves);
control("body").append(...bodies.map(([name, body], index) => new Option(name, String(index), false, isSame(body, subject))));
control("time").max = String(seconds);

moving.forEach((view, index) => listen(view, () => [takes[index]]));
listen(together, shownTakes);
for (const plot of plots) {
  plot.svg.onpointerdown = plot.svg.onpointermove = (event) => {
    if (!event.buttons) return;
    play(false);
    seek(plot.timeUnder(event));
  };
}
control("time").oninput = () => {
  play(false);
  seek(Number(control("time").value));
};
control("follow").oninput = () => zoom(control("follow").checked ? Math.max(1, FOLLOWING_SCALE / leadingView().scale) : 1);
/** @type {Record<string, () => void>} */
const buttons = {
  play: () => play(!isPlaying),
  earlier: () => jump(-1),
  later: () => jump(1),
  "zoom-in": () => zoom(ZOOM_STEP),
  "zoom-out": () => zoom(1 / ZOOM_STEP),
  fit: () => {
    [camera, control("follow").checked] = [fitted(), false];
    draw();
  },
};
Object.entries(buttons).forEach(([id, act]) => control(id)?.addEventListener("click", act));
document.querySelector(".controls")?.addEventListener("change", layOut);
addEventListener("resize", layOut);
new IntersectionObserver((seen) => (isInSight = seen[seen.length - 1].isIntersecting), { rootMargin: "-25% 0px" }).observe(control("player"));

layOut();
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
requestAnimationFrame(tick);
