// What goes wrong is said, with its address and its cause, and can be tried again.
const assert = require("node:assert");
const { DESKTOP, built, phone, story } = require("./reader.cjs");

/** @type {(message: string, ...parts: string[]) => void} */
const assertSays = (message, ...parts) => assert(parts.every((part) => message.includes(part)), `${message} lacks one of ${parts}`);

story("a level that cannot be had is named, with the cause", DESKTOP, async (reader) => {
  Object.assign(reader.routes, {
    "/page.toml": "\n<!DOCTYPE html><title>Log in</title>",
    "/far.toml": "",
    "/latin.toml": Buffer.from("name = 'caf\xe9'", "latin1"),
    "/lone.toml": "[map]\nfile = 'gone.tmx'",
    "/odd.json": "[1",
  });
  const cases = {
    'level="none.toml"': [`${reader.blog}/none.toml`, "404"],
    'level="page.toml"': [`${reader.blog}/page.toml`, "a web page"],
    'level="http://[<b>/a.toml"': ["http://[<b>/a.toml", "not a valid address"],
    [`level="${reader.otherHost}/far.toml"`]: [`${reader.otherHost}/far.toml`, "another origin"],
    'level="latin.toml"': ["latin.toml", "UTF-8"],
    'level="lone.toml"': [`${reader.blog}/gone.tmx`, "404"],
    'level="slims"': ["did you mean `slimes`"],
    'init-seed="x"': ["init-seed", "`x`"],
    'replay="odd.json"': [`${reader.blog}/odd.json`, "not a Jaywalk recording"],
  };
  for (const [attributes, parts] of Object.entries(cases)) {
    await reader.opens(`<jaywalk-game ${attributes}></jaywalk-game>`);
    assertSays(await reader.readsTheError(), ...parts);
  }
});

story("a missing or cut part of the embed is named, and a retry mends it", phone(390, 844), async (reader) => {
  const engine = built("engine_bg.wasm.gz");
  const missing = (response) => response.writeHead(404).end();
  const cases = [
    ["frame.html", missing, "missing"],
    ["engine.js", missing, "missing"],
    ["manners.js", missing, "missing"],
    ["engine_bg.wasm.gz", missing, "404"],
    ["engine_bg.wasm.gz", "<html>Welcome", "a web page"],
    ["engine_bg.wasm.gz", engine.subarray(0, 2e6), "broke off after 2.0 MB"],
    ["engine_bg.wasm.gz", (it) => it.writeHead(200, { "Content-Length": engine.length }).write(engine.subarray(0, 2e6), () => it.destroy()), "broke off"],
  ];
  for (const [file, route, cause] of cases) {
    reader.routes = { [`/embed/${file}`]: route };
    await reader.opens("<jaywalk-game></jaywalk-game>");
    assertSays(await reader.readsTheError(), `${reader.blog}/embed/${file}`, cause);
  }
  await reader.photographs("error-cut");
  reader.routes = {};
  await reader.game.getByRole("button", { name: "Try again" }).tap();
  await reader.seesItStart();

  await reader.frame.locator("canvas").evaluate((canvas) => canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  assertSays(await reader.readsTheError(), "WebGL context");
  await reader.game.getByRole("button", { name: "Try again" }).tap();
  await reader.seesItStart();
});

story("a long error can be scrolled from its first line to its last", phone(320, 568), async (reader) => {
  reader.routes["/bad.toml"] = Array.from({ length: 12 }, (_, line) => `key_${line} = "<i>${"long ".repeat(12)}"\n`).join("");
  await reader.opens('<jaywalk-game level="bad.toml"></jaywalk-game>');
  assertSays(await reader.readsTheError(), "key_0", "key_11", "<i>");
  await reader.photographs("error-long");
  const box = await reader.game.boundingBox();
  for (const part of [reader.game.getByRole("alert"), reader.game.getByRole("button", { name: "Try again" })]) {
    const { x, y, width, height } = await part.boundingBox();
    assert(x >= box.x && y >= box.y && x + width <= box.x + box.width && y + height <= box.y + box.height);
  }
  assert(await reader.game.getByRole("alert").evaluate((list) => (list.scrollBy(0, 1e6), list.scrollTop > 0)));
});
