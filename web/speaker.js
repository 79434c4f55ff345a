// Sound plays only once the reader has touched the game, and only while it is in view.
//
// A browser may refuse to start sound outside the handler of a tap or a key, and the engine's sound library
// does not hand out its AudioContext. So this must be imported before the engine, which then makes one of these.
import { seat } from "./host.js";

/** @type {AudioContext | undefined} */
let context;
let isTouched = false;

/** @type {() => Promise<void> | undefined} */
const follow = () => context?.resume();

globalThis.AudioContext = class extends AudioContext {
  /** @param {AudioContextOptions} [options] */
  constructor(options) {
    super(options);
    context = this;
  }

  resume() {
    return isTouched && seat.isInView && !document.hidden ? super.resume() : this.suspend();
  }
};

for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => {
    isTouched = true;
    follow();
  }, { capture: true });
}
seat.addEventListener("change", follow);
document.addEventListener("visibilitychange", follow);
