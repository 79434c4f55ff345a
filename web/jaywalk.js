// <jaywalk-game level="slimes" init-seed="4711" init-intro="false"></jaywalk-game>
//
// Each game runs in a frame of its own, so it gets keys only while focused, and a page can hold several.
// This file is the page's side. It has no imports, so that it loads as a classic script from any host.

/**
 * @typedef {object} Order What the frame is to show.
 * @property {string} level A bundled name, or an address as the author wrote it.
 * @property {string | null} replay The address of a recording, which takes the level's place.
 * @property {string | null} seed
 * @property {boolean} intro
 * @property {string} base The address that the others are relative to.
 * @property {string} origin The page's own.
 *
 * @typedef {{ isShown: boolean, isInView: boolean, isFullScreen: boolean }} Seat Whether any of the game shows, enough to play, or nothing else.
 * @typedef {{ url: string, status: number, body: Blob } | null} Answer A file, or null if none came.
 * @typedef {{ loading: { bytes: number, total: number } } | { started: true } | { failed: string } | { fetch: string }} News
 */
(() => {
  if (customElements.get("jaywalk-game")) return;

  // A module has no currentScript, and a classic script cannot so much as mention import.meta.
  const script = document.currentScript?.src ?? new Error().stack.match(/\w+:\/\/.+?(?=:\d+:\d+)/)[0];
  const frameAddress = new URL("frame.html", script);
  /** Milliseconds after its load within which the frame answers, if it is ours. */
  const PATIENCE = 4000;

  const style = new CSSStyleSheet();
  style.replaceSync(`
    :host { display: block; position: relative; max-width: 100%; overflow: hidden; container-type: inline-size; contain-intrinsic-inline-size: 960px; }
    :host([hidden]), [hidden] { display: none !important; }
    /* It gives the element a height unless the page does: 16:9, but tall enough to play on a phone. */
    #strut { height: min(max(56.25cqw, 460px), 90svh); }
    #box, iframe, #cover { position: absolute; inset: 0; box-sizing: border-box; width: 100%; height: 100%; margin: 0; padding: 0; border: 0; }
    #box { background: #1b1f30; color: #fff3d9; font: 15px/1.4 system-ui, sans-serif; text-align: start; color-scheme: dark; }
    #box:popover-open { position: fixed; }
    #cover { display: flex; flex-direction: column; justify-content: center; align-items: center; gap: 12px; padding: 14px; background: inherit; }
    progress { width: 220px; accent-color: #ffc857; }
    pre { max-width: 100%; min-height: 0; box-sizing: border-box; margin: 0; padding: 10px 12px; overflow: auto; border-radius: 8px; background: #121522; font: 13px/1.45 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
    button { border: 0; border-radius: 9px; font: inherit; cursor: pointer; }
    #retry { flex: none; padding: 8px 28px; background: #ffc857; color: #1b1f30; }
    #enlarge { position: absolute; z-index: 1; top: 0; right: 0; width: 36px; height: 36px; padding: 9px; border-radius: 0 0 0 9px; background: #1b1f30; color: inherit; }
    #enlarge:hover { color: #ffc857; }
    svg { display: block; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }`);

  const markup = `
    <div id="strut"></div>
    <div id="box">
      <button id="enlarge" aria-label="Full screen" title="Full screen" hidden><svg viewBox="0 0 18 18"><path/></svg></button>
      <div id="cover">
        <strong role="status"></strong>
        <progress></progress>
        <pre role="alert" tabindex="0"></pre>
        <button id="retry">Try again</button>
      </div>
    </div>`;
  const CORNERS_OUT = "M1 6V1h5M12 1h5v5M17 12v5h-5M6 17H1v-5";
  const CORNERS_IN = "M1 6h5V1M12 1v5h5M17 12h-5v5M6 17v-5H1";

  /**
   * The page fetches the level's files for the frame, which may be of another origin than they are.
   * @param {string} address
   * @returns {Promise<Answer>}
   */
  async function answer(address) {
    try {
      const response = await fetch(address, { cache: "no-cache" });
      return { url: response.url, status: response.status, body: await response.blob() };
    } catch {
      return null;
    }
  }

  customElements.define("jaywalk-game", class extends HTMLElement {
    static observedAttributes = ["level", "replay"];

    #root = this.attachShadow({ mode: "open" });
    /** @type {{ frame: HTMLIFrameElement, port: MessagePort } | undefined} */
    #game;
    /** It has come into view, so a game is loading, running or has failed. */
    #isBegun = false;
    #isShown = false;
    #isInView = false;
    #watcher = new IntersectionObserver((entries) => this.#seen(entries.at(-1)), {
      threshold: Array.from({ length: 21 }, (_, step) => step / 20),
    });

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [style];
      this.#root.innerHTML = markup;
      this.#part("#retry").onclick = () => this.#begin();
      this.#part("#enlarge").onclick = () => this.#toggleFullScreen();
      this.#part("#box").onfullscreenchange = () => this.#tellSeat();
    }

    connectedCallback() {
      this.#cover("Jaywalk");
      this.#watcher.observe(this.#part("#box"));
    }

    disconnectedCallback() {
      this.#watcher.disconnect();
      this.#end();
      this.#isBegun = false;
    }

    /** @type {(name: string, before: string | null, now: string | null) => void} */
    attributeChangedCallback(_, before, now) {
      if (!this.#isBegun || before === now) return;
      this.disconnectedCallback();
      this.connectedCallback();
    }

    /** @type {(selector: string) => HTMLElement} */
    #part(selector) {
      return this.#root.querySelector(selector);
    }

    /** @param {IntersectionObserverEntry} sight */
    #seen({ isIntersecting, intersectionRect: shown, boundingClientRect: whole }) {
      // Half of it, or of the screen if that is smaller.
      const enough = (Math.min(whole.width, innerWidth) * Math.min(whole.height, innerHeight)) / 2;
      this.#isShown = isIntersecting;
      this.#isInView = isIntersecting && shown.width * shown.height >= enough;
      if (isIntersecting && !this.#isBegun) this.#begin();
      this.#tellSeat();
    }

    #begin() {
      this.#end();
      this.#isBegun = true;
      if (frameAddress.protocol === "file:") return this.#fail(`${frameAddress} is a file on disk, and has to come from a web server.`);
      this.#cover("Loading Jaywalk", { isLoading: true });
      const frame = Object.assign(document.createElement("iframe"), { title: "Jaywalk", allow: "autoplay; gamepad", src: frameAddress });
      const { port1: port, port2: framePort } = new MessageChannel();
      let silence;
      frame.addEventListener("load", () => {
        frame.contentWindow.postMessage(this.#order(), frameAddress.origin, [framePort]);
        const problem = `Cannot load ${frameAddress}: it is missing, or may not be shown in a frame.`;
        silence = setTimeout(() => frame.isConnected && this.#cover("Jaywalk cannot start", { problem }), PATIENCE);
      }, { once: true });
      port.onmessage = ({ data, ports }) => {
        clearTimeout(silence);
        this.#hear(data, ports[0]);
      };
      this.#game = { frame, port };
      this.#part("#box").prepend(frame);
      this.#tellSeat();
    }

    #end() {
      this.#game?.port.close();
      this.#game?.frame.remove();
      this.#game = undefined;
    }

    /** @returns {Order} */
    #order() {
      const attribute = (name) => this.getAttribute(name)?.trim() || null;
      const intro = !/^(false|no|off|0)$/i.test(attribute("init-intro") ?? "");
      const [level, replay, seed] = [attribute("level") ?? "crosswalk", attribute("replay"), attribute("init-seed")];
      return { level, replay, seed, intro, base: document.baseURI, origin };
    }

    /** @type {(news: News, reply?: MessagePort) => Promise<void>} */
    async #hear(news, reply) {
      if ("fetch" in news) return reply.postMessage(await answer(news.fetch));
      if ("failed" in news) return this.#fail(news.failed);
      if ("started" in news) return this.#cover(null);
      const { bytes, total } = news.loading;
      this.#cover(bytes ? `Loading Jaywalk, ${(bytes / 1e6).toFixed(1)} MB` : "Loading Jaywalk", { isLoading: true, share: total && bytes / total });
    }

    /** @param {string} problem */
    #fail(problem) {
      const heading = this.#part("#cover").hidden ? "Jaywalk has stopped" : "Jaywalk cannot start";
      this.#end();
      this.#cover(heading, { problem });
    }

    /**
     * Shows a heading over the game, with a bar or a problem below it. With null, shows the game.
     * @param {string | null} heading
     * @param {{ isLoading?: boolean, share?: number, problem?: string }} [below]
     */
    #cover(heading, { isLoading = false, share = 0, problem = "" } = {}) {
      const [bar, listing] = [this.#part("progress"), this.#part("pre")];
      this.#part("#cover").hidden = heading === null;
      this.#part("#enlarge").hidden = heading !== null && !this.#isFullScreen();
      this.#part("strong").textContent = heading;
      bar.hidden = !isLoading;
      if (share) bar.setAttribute("value", share);
      else bar.removeAttribute("value");
      listing.textContent = problem;
      listing.hidden = this.#part("#retry").hidden = !problem;
    }

    #isFullScreen() {
      return Boolean(this.#root.fullscreenElement || this.#part("#box").popover);
    }

    #toggleFullScreen() {
      const box = this.#part("#box");
      if (this.#root.fullscreenElement) document.exitFullscreen();
      else if (document.fullscreenEnabled) box.requestFullscreen();
      // An iPhone lets only videos fill the screen, so there the game fills the page.
      else if (box.popover) box.popover = null;
      else Object.assign(box, { popover: "manual" }).showPopover();
      this.#game?.frame.focus();
      this.#tellSeat();
    }

    #tellSeat() {
      const isFullScreen = this.#isFullScreen();
      this.#part("#enlarge").ariaPressed = isFullScreen;
      this.#part("path").setAttribute("d", isFullScreen ? CORNERS_IN : CORNERS_OUT);
      this.#game?.port.postMessage(/** @type {Seat} */ ({ isShown: this.#isShown, isInView: this.#isInView, isFullScreen }));
    }
  });
})();
