// <jaywalk-game level="slimes" init-seed="4711" init-intro="false"></jaywalk-game>
//
// Each game runs in a frame of its own, so it gets keys only while focused, and a page can hold several.
(() => {
  const frame = new URL("frame.html", document.currentScript.src);

  customElements.define("jaywalk-game", class extends HTMLElement {
    static observedAttributes = ["level"];

    connectedCallback() {
      const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
      root.innerHTML = `
        <style>
          :host { display: block; position: relative; aspect-ratio: 16 / 9; background: #1b1f30; overflow: hidden; }
          iframe { position: absolute; width: 100%; height: 100%; border: 0; }
        </style>
        <iframe title="Jaywalk" allow="fullscreen"></iframe>`;
      const level = this.getAttribute("level") ?? "crosswalk";
      const isBundled = /^[\w-]+$/.test(level);
      const address = new URL(frame);
      address.searchParams.set(isBundled ? "level" : "url", isBundled ? level : new URL(level, document.baseURI));
      for (const name of ["seed", "intro"]) {
        if (this.hasAttribute(`init-${name}`)) address.searchParams.set(name, this.getAttribute(`init-${name}`));
      }
      root.querySelector("iframe").src = address;
    }

    attributeChangedCallback(_, before, now) {
      if (this.shadowRoot && before !== now) this.connectedCallback();
    }
  });
})();
