// The frame's line to the page, and what the engine asks of the browser (see src/app/web/mod.rs).

/** @type {MessagePort} */
let page;
let hasStarted = false;
/** @type {Float32Array} The left, top, right and bottom of each area that the engine wants swipes and the wheel in. */
let claimedEdges = new Float32Array();

/** Where the game is on the reader's screen. It sends `change` when that does. */
export const seat = Object.assign(new EventTarget(), { isShown: false, isInView: false, isFullScreen: false });

// The engine's loop runs on animation frames, which a browser goes on giving to a frame that is scrolled away.
const request = requestAnimationFrame;
globalThis.requestAnimationFrame = (draw) => request(function whenShown(time) {
  if (seat.isShown) draw(time);
  else seat.addEventListener("change", () => request(whenShown), { once: true });
});

/** @param {MessagePort} port */
export function connect(port) {
  page = port;
  page.onmessage = ({ data }) => Object.assign(seat, data).dispatchEvent(new Event("change"));
}

/** @type {(bytes: number, total: number) => void} */
export const showProgress = (bytes, total) => page.postMessage({ loading: { bytes, total } });

/** @type {(message: string) => void} */
export const fail = (message) => page.postMessage({ failed: message });

/** @type {() => boolean} */
export const isInView = () => seat.isInView;

/** @type {(address: URL) => Promise<Answer>} */
export function fetchByPage(address) {
  const { port1, port2 } = new MessageChannel();
  page.postMessage({ fetch: address.href }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

/** @param {Float32Array} edges A view of the engine's memory, which is good only during the call. */
export function noteFrame(edges) {
  claimedEdges = edges.slice();
  if (!hasStarted) page.postMessage({ started: true });
  hasStarted = true;
}

/** @type {(point: { clientX: number, clientY: number }) => boolean} */
export function isClaimed({ clientX: x, clientY: y }) {
  for (let first = 0; first < claimedEdges.length; first += 4) {
    const [left, top, right, bottom] = claimedEdges.subarray(first, first + 4);
    if (x >= left && x <= right && y >= top && y <= bottom) return true;
  }
  return seat.isFullScreen;
}

/** @type {(name: string, bytes: Uint8Array) => void} */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
