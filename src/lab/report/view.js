// Drawing bodies on a canvas over the map.

/** @typedef {{x: number, y: number, zoom: number}} Camera Its middle in metres. At a zoom of 1 everything fits. */

const INK = "#1b1f30";
/** @type {Record<string, string>} */
const LIGHT_COLOURS = { red: "#ff4757", amber: "#ffb92e", green: "#35d07f" };
/** Seconds for which a trail stays, and a contact's ring. */
const [TRAIL_TIME, RING_TIME] = [2.5, 0.8];
/** The most bodies that get a trail or a path. */
const MOST_LINES = 150;
/** Pixels: the least half size of a body, and how near a click must be to one. */
const [LEAST_HALF, REACH] = [1.8, 24];

/** A canvas with as many pixels as it covers, cleared. @param {HTMLCanvasElement} canvas @returns {CanvasRenderingContext2D} */
function cleared(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** @param {Track} track @returns {string} */
function paintOf(track) {
  return `rgb(${track.colour.join(" ")})`;
}

/** One map in the page. */
class View {
  /** @param {Element} figure @param {number[][]} bounds */
  constructor(figure, bounds) {
    this.figure = /** @type {HTMLElement} */ (figure);
    this.canvas = /** @type {HTMLCanvasElement} */ (figure.querySelector("canvas"));
    this.caption = /** @type {Element} */ (figure.querySelector(".live"));
    this.size = [0, 1].map((axis) => bounds[1][axis] - bounds[0][axis]);
    this.pen = cleared(this.canvas);
    /** Pixels to the metre, and the place of the top left corner. */
    [this.scale, this.left, this.top] = [1, 0, 0];
  }

  /** Pixels to the metre at which everything fits. @returns {number} */
  fitting() {
    return Math.min(this.canvas.clientWidth / this.size[0], this.canvas.clientHeight / this.size[1]);
  }

  /** Aims the map and clears the canvas, on which the unit is then a metre, with y up. @param {Camera} camera */
  begin(camera) {
    this.scale = this.fitting() * camera.zoom;
    const [width, height] = [this.canvas.clientWidth / this.scale, this.canvas.clientHeight / this.scale];
    [this.left, this.top] = [camera.x - width / 2, camera.y + height / 2];
    const [map, box] = [this.figure.querySelector("svg"), `${this.left} ${-this.top} ${width} ${height}`];
    if (map?.getAttribute("viewBox") !== box) map?.setAttribute("viewBox", box);
    this.pen = cleared(this.canvas);
    this.pen.save();
    this.pen.transform(this.scale, 0, 0, -this.scale, -this.left * this.scale, this.top * this.scale);
    this.pen.lineJoin = "round";
  }

  /** Adds the scale bar. */
  end() {
    const [{ pen }, metres, foot] = [this, roundStep(110 / this.scale), this.canvas.clientHeight - 8];
    pen.restore();
    pen.font = "12px system-ui, sans-serif";
    const [label, length] = [`${+metres.toPrecision(1)} m`, metres * this.scale];
    pen.fillStyle = "#fffc";
    pen.fillRect(4, foot - 13, length + pen.measureText(label).width + 16, 17);
    pen.fillStyle = INK;
    pen.fillRect(9, foot - 6, length, 3);
    pen.fillText(label, 15 + length, foot);
  }

  /** @param {string} paint @param {number} pixels @param {number} opacity */
  stroke(paint, pixels, opacity = 1) {
    Object.assign(this.pen, { strokeStyle: paint, lineWidth: pixels / this.scale, globalAlpha: opacity }).stroke();
  }

  /** @param {string} paint @param {number} opacity */
  fill(paint, opacity = 1) {
    Object.assign(this.pen, { fillStyle: paint, globalAlpha: opacity }).fill();
  }

  /** @param {number} x @param {number} y @param {number} radius In metres. */
  circle(x, y, radius) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** Traces where a body went between two times. @param {Take} take @param {Track} track @param {number} from @param {number} to */
  way(take, track, from, to) {
    const [first, last] = [from, to].map((time) => Math.floor(time / take.frame_time) - track.first);
    this.pen.beginPath();
    for (let at = Math.max(first, 0); at <= Math.min(last, track.poses[X].length - 1); at++) {
      this.pen.lineTo(track.poses[X][at], track.poses[Y][at]);
    }
  }

  /** @param {Pose} pose @param {string} paint @param {boolean} isGhost */
  body({ track, x, y, heading }, paint, isGhost) {
    const [{ pen }, growth] = [this, Math.max(1, LEAST_HALF / this.scale / Math.min(...track.half))];
    const [length, width] = track.half.map((half) => half * growth);
    pen.save();
    pen.translate(x, y);
    pen.rotate(heading);
    pen.beginPath();
    pen.roundRect(-length, -width, 2 * length, 2 * width, track.is_round ? length : width / 2);
    this.fill(paint, isGhost ? 0.4 : 1);
    this.stroke(isGhost ? paint : INK, isGhost ? 1.5 : 0.8);
    if (!track.is_round) {
      // The windscreen shows which way it faces.
      pen.beginPath();
      pen.rect(0.15 * length, -0.7 * width, 0.35 * length, 1.4 * width);
      this.fill(INK, 0.55);
    }
    pen.restore();
  }

  /**
   * A run at one time, in its groups' colours unless it has a `paint`.
   * @param {Take} take @param {number} time @param {Body | undefined} chosen @param {string} [paint] @param {boolean} [isGhost]
   */
  moment(take, time, chosen, paint, isGhost = false) {
    for (const { line, changes } of isGhost ? [] : take.signals) {
      this.pen.beginPath();
      line.forEach(([x, y]) => this.pen.lineTo(x, y));
      this.stroke(LIGHT_COLOURS[valueAt(changes, time) ?? "red"], Math.max(2.5, 0.6 * this.scale));
    }
    const poses = posesAt(take, time);
    for (const { track, x, y } of poses.filter((pose) => poses.length <= MOST_LINES || isSame(pose.track, chosen))) {
      this.way(take, track, time - TRAIL_TIME, time);
      this.pen.lineTo(x, y);
      this.stroke(paint ?? paintOf(track), 1.5, 0.55);
    }
    poses.forEach((pose) => this.body(pose, paint ?? paintOf(pose.track), isGhost));
    for (const [at, x, y] of take.contacts.filter(([at]) => at <= time && time < at + RING_TIME)) {
      const age = (time - at) / RING_TIME;
      this.circle(x, y, (5 + 14 * age) / this.scale);
      this.stroke(LIGHT_COLOURS.red, 2.5, 1 - age);
    }
    for (const { track, x, y } of poses.filter((pose) => isSame(pose.track, chosen))) {
      this.circle(x, y, Math.hypot(...track.half) + 5 / this.scale);
      this.stroke(INK, 3.5, 0.6);
      this.stroke("#fff", 1.8);
    }
  }

  /** The paths and contacts of a whole run. @param {Take} take */
  whole(take) {
    const stride = Math.ceil(take.tracks.length / MOST_LINES);
    for (const track of take.tracks.filter((_, index) => index % stride === 0)) {
      this.way(take, track, 0, take.seconds);
      // A dark edge lets pale paint show on pale ground.
      this.stroke(INK, 2.6, 0.25);
      this.stroke(paintOf(track), 1.4, 0.9);
    }
    for (const [, x, y, speed] of take.contacts) {
      this.circle(x, y, (3 + 0.4 * Math.min(speed, 25)) / this.scale);
      this.fill(LIGHT_COLOURS.red, 0.6);
      this.stroke("#fff", 1, 0.9);
    }
  }

  /** The body under a pointer. @param {MouseEvent} event @param {Pose[]} poses @returns {Body | undefined} */
  bodyUnder({ offsetX, offsetY }, poses) {
    const [x, y] = [this.left + offsetX / this.scale, this.top - offsetY / this.scale];
    const gap = (/** @type {Pose} */ pose) => Math.hypot(pose.x - x, pose.y - y) - pose.track.half[1];
    return poses.filter((pose) => gap(pose) * this.scale < REACH).sort((a, b) => gap(a) - gap(b))[0]?.track;
  }
}

