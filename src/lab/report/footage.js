// Reading the footage that is packed into the page. The page's scripts are joined into one module.

/**
 * @typedef {object} Track One body, for as long as it keeps its looks.
 * @property {number} id
 * @property {string} group
 * @property {number[]} colour
 * @property {boolean} is_round
 * @property {number[]} half Half its length and width, in metres.
 * @property {number} first The frame of its first pose.
 * @property {number[][]} poses A list for each of x, y, heading, speed, force and state.
 *
 * @typedef {object} Take One run.
 * @property {string} name
 * @property {string} colour
 * @property {string} score_name
 * @property {number} frame_time Seconds from one frame to the next.
 * @property {number} seconds
 * @property {Track[]} tracks
 * @property {number[][]} contacts The second, x, y and closing speed of each.
 * @property {[number, string][]} moments
 * @property {{line: number[][], changes: [number, string][]}[]} signals
 * @property {[number, number][]} scores
 *
 * @typedef {{bounds: number[][], states: string[], moment_colours: Record<string, string>, takes: Take[]}} Stage
 * @typedef {{track: Track, x: number, y: number, heading: number, speed: number, force: number, state: number}} Pose
 * @typedef {{id: number, group: string}} Body
 */

const [X, Y, HEADING, SPEED, FORCE, STATE] = [0, 1, 2, 3, 4, 5];
/** What one stored unit of each is: in metres, radians, m/s and kilonewtons. */
const UNITS = [0.01, 0.01, Math.PI / 180, 0.01, 0.01, 1];

/** @param {string} base64 @returns {Promise<Stage>} */
async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  /** @type {Stage} */
  const stage = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  for (const track of stage.takes.flatMap((take) => take.tracks)) {
    track.poses = track.poses.map((changes, part) => {
      let sum = 0;
      return changes.map((change) => (sum += change) * UNITS[part]);
    });
  }
  return stage;
}

/** Where a body is at a time, if it is there. @param {Take} take @param {Track} track @param {number} time @returns {Pose | undefined} */
function poseAt(take, track, time) {
  const at = Math.min(time, take.seconds) / take.frame_time - track.first + 1e-6;
  const [before, { poses }] = [Math.floor(at), track];
  if (before < 0 || before >= poses[X].length) return undefined;
  const [after, share] = [Math.min(before + 1, poses[X].length - 1), at - before];
  const between = (/** @type {number} */ part) => poses[part][before] + (poses[part][after] - poses[part][before]) * share;
  const turn = poses[HEADING][after] - poses[HEADING][before];
  const heading = poses[HEADING][before] + Math.atan2(Math.sin(turn), Math.cos(turn)) * share;
  return { track, x: between(X), y: between(Y), heading, speed: between(SPEED), force: between(FORCE), state: poses[STATE][before] };
}

/** @param {Take} take @param {number} time @returns {Pose[]} */
function posesAt(take, time) {
  return take.tracks.flatMap((track) => poseAt(take, track, time) ?? []);
}

/** @param {Body} one @param {Body | undefined} other @returns {boolean} */
function isSame(one, other) {
  return one.id === other?.id && one.group === other.group;
}

/** @param {Take} take @param {Body | undefined} body @param {number} time @returns {Pose | undefined} */
function poseOf(take, body, time) {
  return take.tracks.filter((track) => isSame(track, body)).flatMap((track) => poseAt(take, track, time) ?? [])[0];
}

/** The value in force at a time. @template T @param {[number, T][]} changes @param {number} time @returns {T | undefined} */
function valueAt(changes, time) {
  return changes.findLast(([from]) => from <= time + 1e-4)?.[1];
}

/** The greatest of 1, 2, 5, 10, 20 and so on, or their tenths, that is at most `limit`. @param {number} limit @returns {number} */
function roundStep(limit) {
  const power = 10 ** Math.floor(Math.log10(limit));
  return power * ([5, 2].find((digit) => digit * power <= limit) ?? 1);
}

