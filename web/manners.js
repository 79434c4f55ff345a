// Which input is the game's. The engine swallows all that reaches the canvas, so the rest is stopped on its way there.
import { isClaimed } from "./host.js";

/** Pixels that a finger moves sideways before that is a drag. */
const SLOP = 12;

const canvas = document.querySelector("canvas");

/** @type {(type: string, isTheGames: (event: any) => boolean) => void} */
function filter(type, isTheGames) {
  addEventListener(type, (event) => event.isTrusted && !isTheGames(event) && event.stopPropagation(), { capture: true });
}

/** @type {(event: KeyboardEvent) => boolean} */
function isTheGamesKey(event) {
  const { key } = event;
  if (/^(Tab|F([2-9]|\d\d)|Page.+|Browser.+|AudioVolume.+|Media.+)$/.test(key)) return false;
  if (/^(Control|Meta|Shift|Alt)$/.test(key) || event.getModifierState("AltGraph")) return true;
  if (event.ctrlKey || event.metaKey) return /^[szya]$/i.test(key);
  return !(event.altKey && /^(Arrow.+|Home|[a-z])$/i.test(key));
}

filter("keydown", isTheGamesKey);
filter("wheel", (event) => document.hasFocus() && (event.ctrlKey || isClaimed(event)));
addEventListener("focus", () => canvas.focus({ preventScroll: true }));

/**
 * A finger outside the claimed areas may be about to scroll the page. The game hears of it only once it has
 * turned out to be a tap, a sideways drag or a pinch.
 * @type {PointerEvent | undefined}
 */
let undecided;

/** @type {(type: string, event: PointerEvent) => boolean} */
const send = (type, event) => canvas.dispatchEvent(new PointerEvent(type, event));

function handOver() {
  if (undecided) send("pointerdown", undecided);
  undecided = undefined;
}

filter("touchstart", (event) => event.touches.length > 1 || isClaimed(event.changedTouches[0]));
filter("pointerdown", (event) => {
  if (event.pointerType === "touch" && event.isPrimary && !isClaimed(event)) undecided = event;
  else handOver();
  return !undecided;
});
filter("pointermove", (event) => {
  if (event.pointerId !== undecided?.pointerId) return true;
  const [across, down] = [event.clientX - undecided.clientX, event.clientY - undecided.clientY].map(Math.abs);
  if (across > Math.max(SLOP, down)) handOver();
  return !undecided;
});
filter("pointerup", () => {
  handOver();
  return true;
});
filter("pointercancel", (event) => {
  // The engine's buttons stay down after a cancel.
  if (!undecided) send("pointerup", event);
  undecided = undefined;
  return false;
});
