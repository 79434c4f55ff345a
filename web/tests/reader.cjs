// A blog with games in it, a second host that has the embed, and somebody who reads the blog in Chromium.
const assert = require("node:assert");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { test } = require("node:test");
const { chromium } = require("playwright-core");

const { SITE, CHROMIUM, SHOTS } = process.env;
const PROJECT = path.join(__dirname, "../..");
const TYPES = { ".js": "text/javascript", ".html": "text/html" };
/** The colour of a card's main button. */
const GOLD = [255, 200, 87];
/** Milliseconds to wait for anything. Drawing without a graphics card is slow. */
const PATIENCE = 60_000;

/**
 * @typedef {string | Buffer | ((response: http.ServerResponse) => void)} Route
 * @typedef {{ x: number, y: number }} Point
 */

/** @type {(file: string) => Buffer} */
const built = (file) => fs.readFileSync(path.join(SITE, file));
/** @type {(file: string) => Buffer} */
const projectFile = (file) => fs.readFileSync(path.join(PROJECT, file));

class Reader {
  /** @type {Record<string, Route>} Answers by path, which come before the embed's files on both hosts. */
  routes = {};
  /** @type {string[]} */
  requested = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.game = page.locator("jaywalk-game").first();
  }

  /** @type {(request: http.IncomingMessage, response: http.ServerResponse) => void} */
  serve = (request, response) => {
    const file = decodeURIComponent(new URL(request.url, "http://blog").pathname);
    const isBuilt = fs.readdirSync(SITE).includes(file.replace("/embed/", ""));
    const route = this.routes[file] ?? (isBuilt ? built(path.basename(file)) : (it) => it.writeHead(404).end());
    this.requested.push(file);
    response.setHeader("Content-Type", TYPES[path.extname(file)] ?? "application/octet-stream");
    if (typeof route === "function") route(response);
    else response.end(route);
  };

  /** @type {(content: string, scripts?: string) => Promise<unknown>} */
  opens(content, scripts = '<script src="/embed/jaywalk.js"></script>') {
    this.routes["/post.html"] = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
      <body style="margin: 8px; font: 16px serif">${scripts}${content}<p style="height: 200vh">More of the post. <input></p>`;
    return this.page.goto(`${this.blog}/post.html`, { waitUntil: "domcontentloaded" });
  }

  /** Opens a post with one game, and waits until that runs. @param {string} attributes */
  async plays(attributes) {
    await this.opens(`<jaywalk-game ${attributes}></jaywalk-game>`);
    await this.seesItStart();
  }

  async seesItStart() {
    await this.game.locator("#enlarge:visible, #retry:visible").waitFor().catch(async (cause) => {
      const heading = await this.game.locator("strong").textContent();
      throw new Error(`It still says "${heading}", and has asked for ${this.requested.join(", ")}`, { cause });
    });
    assert.equal(await this.game.getByRole("alert", { includeHidden: true }).textContent(), "");
    await this.waitsFrames(20);
  }

  get frame() {
    return this.page.mainFrame().childFrames()[0];
  }

  /** @param {number} count */
  waitsFrames(count) {
    return this.frame.evaluate(async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** @type {() => Promise<string>} */
  readsTheError() {
    return this.game.getByRole("alert").textContent();
  }

  /** @type {(name: string) => Promise<Buffer>} */
  photographs(name) {
    return this.page.screenshot({ path: path.join(SHOTS, `${name}.png`) });
  }

  /**
   * The first place on the screen where a colour runs on for so many pixels.
   * @type {(colour: number[], length: number) => Promise<Point | undefined>}
   */
  async findsColour(colour, length) {
    const picture = (await this.page.screenshot({ scale: "css" })).toString("base64");
    return this.page.evaluate(async ([picture, colour, length]) => {
      const bitmap = await createImageBitmap(await (await fetch(`data:image/png;base64,${picture}`)).blob());
      const paper = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      paper.drawImage(bitmap, 0, 0);
      const { data } = paper.getImageData(0, 0, bitmap.width, bitmap.height);
      for (let pixel = 0, run = 0; pixel < data.length / 4; pixel++) {
        run = colour.every((part, index) => Math.abs(data[4 * pixel + index] - part) < 6) ? run + 1 : 0;
        if (run === length) return { x: (pixel % bitmap.width) - length / 2, y: Math.floor(pixel / bitmap.width) };
      }
    }, [picture, colour, length]);
  }

  /** The middle of a card's main button, if one is in view. @returns {Promise<Point | undefined>} */
  async findsMainButton() {
    const top = await this.findsColour(GOLD, 100);
    return top && { x: top.x, y: top.y + 18 };
  }

  /** @type {(point: Point) => Promise<void>} */
  async taps({ x, y }) {
    await this.page.touchscreen.tap(x, y);
    await this.waitsFrames(20);
  }

  /** A click that lasts some frames, as a slider needs. @type {(point: Point) => Promise<void>} */
  async clicks({ x, y }) {
    await this.page.mouse.move(x, y);
    for (const stroke of ["down", "up"]) {
      await this.page.mouse[stroke]();
      await this.waitsFrames(5);
    }
  }

  /** Moves a finger, and holds it at the end for some frames. @type {(from: Point, by: Point, frames?: number) => Promise<void>} */
  async swipes(from, by, frames = 3) {
    const screen = await this.page.context().newCDPSession(this.page);
    for (let step = 0; step <= 8; step++) {
      const finger = { x: from.x + (by.x * step) / 8, y: from.y + (by.y * step) / 8 };
      await screen.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints: [finger] });
    }
    await this.waitsFrames(frames);
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.waitsFrames(10);
  }

  /** @param {string[]} keys */
  async presses(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.waitsFrames(10);
    }
  }

  /** @type {(key: string) => Promise<{ name: string, text: string }>} */
  async downloadsWith(key) {
    await this.frame.locator("canvas").evaluate((canvas) => canvas.focus({ preventScroll: true }));
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.page.keyboard.press(key)]);
    return { name: file.suggestedFilename(), text: fs.readFileSync(await file.path(), "utf8") };
  }

  /** The round's recording, which tells what has happened in it. @returns {Promise<any>} */
  async keepsTheRound() {
    return JSON.parse((await this.downloadsWith("k")).text);
  }

  /** @type {() => Promise<number>} */
  scrolled() {
    return this.page.evaluate(() => scrollY);
  }
}

/** @type {(width: number, height: number) => import("playwright-core").BrowserContextOptions} */
const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });
const DESKTOP = { viewport: { width: 900, height: 620 } };

/** A test in a browser of its own. @type {(claim: string, device: object, story: (reader: Reader) => Promise<void>) => void} */
function story(claim, device, story) {
  test(claim, async (context) => {
    const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"];
    const browser = await chromium.launch({ executablePath: CHROMIUM, args });
    context.after(() => browser.close());
    const reader = new Reader(await browser.newPage(device));
    [reader.blog, reader.otherHost] = await Promise.all(["127.0.0.1", "localhost"].map(async (host) => {
      const server = http.createServer(reader.serve).listen(0, "127.0.0.1");
      context.after(() => server.close().closeAllConnections());
      await once(server, "listening");
      return `http://${host}:${server.address().port}`;
    }));
    const errors = [];
    reader.page.on("pageerror", (error) => errors.push(error.message)).setDefaultTimeout(PATIENCE);
    await story(reader);
    assert.deepEqual(errors, []);
  });
}

module.exports = { DESKTOP, built, phone, projectFile, story };
