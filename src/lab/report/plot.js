// One body's speed or force over time.

/** Pixels between the plot's edge and its data. */
const INSET = { left: 44, right: 12, top: 8, bottom: 22 };

/** @param {string} name @param {Record<string, string | number>} attributes @param {string} text @returns {Element} */
function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, String(value)));
  element.textContent = text;
  return element;
}

/** Round numbers from 0 to `top`, no more than about `most`. @param {number} top @param {number} most @returns {number[]} */
function ticks(top, most) {
  const step = roundStep((2.5 * top) / most);
  return Array.from({ length: Math.floor(top / step + 1e-9) + 1 }, (_, index) => +(index * step).toPrecision(6));
}

class Plot {
  /** @param {"speed" | "force"} quantity @param {string} unit @param {number} seconds */
  constructor(quantity, unit, seconds) {
    [this.quantity, this.unit, this.seconds] = [quantity, unit, seconds];
    this.figure = /** @type {HTMLElement} */ (document.getElementById(`plot-${quantity}`));
    this.svg = /** @type {SVGSVGElement} */ (this.figure.querySelector("svg"));
    this.cursor = shape("line", { class: "cursor", y1: INSET.top });
    /** Pixels across its data. */
    this.width = 1;
  }

  /** @param {number} time @returns {number} */
  across(time) {
    return INSET.left + (this.width * time) / this.seconds;
  }

  /** @param {MouseEvent} event @returns {number} */
  timeUnder(event) {
    return ((event.clientX - this.svg.getBoundingClientRect().left - INSET.left) / this.width) * this.seconds;
  }

  /** Draws the axes and a line for each run. @param {Take[]} takes @param {Body | undefined} body */
  draw(takes, body) {
    const part = this.quantity === "speed" ? SPEED : FORCE;
    const lines = takes.flatMap((take) => take.tracks.filter((track) => isSame(track, body)).map((track) => ({ take, track })));
    const most = lines.flatMap(({ track }) => track.poses[part]).reduce((most, value) => Math.max(most, value), 0);
    // Only force mode has forces.
    this.figure.hidden = lines.length === 0 || (part === FORCE && most === 0);
    if (this.figure.hidden) return;
    const [top, foot] = [1.05 * most || 1, this.svg.clientHeight - INSET.bottom];
    const up = (/** @type {number} */ value) => foot - ((foot - INSET.top) * value) / top;
    this.width = this.svg.clientWidth - INSET.left - INSET.right;
    this.cursor.setAttribute("y2", String(foot));
    const curves = lines.reverse().map(({ take, track }) => {
      const point = (/** @type {number} */ value, /** @type {number} */ at) =>
        `${this.across((track.first + at) * take.frame_time).toFixed(1)},${up(value).toFixed(1)}`;
      return shape("polyline", { stroke: take.colour, points: track.poses[part].map(point).join(" ") });
    });
    this.svg.replaceChildren(
      ...ticks(top, 6).flatMap((value) => [
        shape("line", { x1: INSET.left, x2: INSET.left + this.width, y1: up(value), y2: up(value) }),
        shape("text", { x: INSET.left - 6, y: up(value) + 4, "text-anchor": "end" }, String(value)),
      ]),
      ...ticks(this.seconds, this.width / 70).map((time) =>
        shape("text", { x: this.across(time), y: foot + 16, "text-anchor": "middle" }, `${time} s`),
      ),
      ...curves,
      this.cursor,
    );
    this.figure.querySelector(".subject")?.replaceChildren(`The ${this.quantity} of ${body?.group} #${body?.id} (${this.unit})`);
  }

  /** Moves the cursor, and gives each run's value there. @param {Take[]} takes @param {Body | undefined} body @param {number} time */
  show(takes, body, time) {
    ["x1", "x2"].forEach((end) => this.cursor.setAttribute(end, String(this.across(time))));
    const entries = takes.map((take) => {
      const [entry, swatch] = [document.createElement("span"), document.createElement("i")];
      Object.assign(swatch, { className: "swatch" }).style.background = take.colour;
      entry.append(swatch, `${takes.length > 1 ? take.name : ""} ${poseOf(take, body, time)?.[this.quantity].toFixed(2) ?? "–"}`);
      return entry;
    });
    this.figure.querySelector(".live")?.replaceChildren(...entries);
  }
}

