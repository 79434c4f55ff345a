// An author's own level, and what the window would do with it.
const assert = require("node:assert");
const { gzipSync } = require("node:zlib");
const { DESKTOP, built, projectFile, story } = require("./reader.cjs");

story("the download is under 9 MB, and shows its progress", DESKTOP, async (reader) => {
  const engine = built("engine_bg.wasm.gz");
  assert(engine.length + built("engine.js").length < 9e6);
  reader.routes["/embed/engine_bg.wasm.gz"] = (it) => it.writeHead(200, { "Content-Length": engine.length }).write(engine.subarray(0, engine.length >> 1));
  await reader.opens("<jaywalk-game></jaywalk-game>");
  await reader.game.locator('progress[value^="0.49"], progress[value="0.5"]').waitFor();
  await reader.photographs("loading");
});

story("the engine loads from a host that marks it as compressed, or compresses it again", DESKTOP, async (reader) => {
  for (const bytes of [built("engine_bg.wasm.gz"), gzipSync(built("engine_bg.wasm.gz"))]) {
    reader.routes["/embed/engine_bg.wasm.gz"] = (it) => it.writeHead(200, { "Content-Encoding": "gzip" }).end(bytes);
    await reader.plays('level="seek"');
  }
});

story("a Tiled level shows its art from beside the page, past a redirect and spaces, with the script on another host", DESKTOP, async (reader) => {
  const renamed = (file) => projectFile(`levels/${file}`).toString().replace(/village\.(tmx|png)/, "my #1 town.$1");
  Object.assign(reader.routes, {
    "/old name.toml": (it) => it.writeHead(302, { Location: "/new%20place/town.toml" }).end(),
    "/new place/town.toml": renamed("tiled.toml"),
    "/new place/my #1 town.tmx": renamed("village.tmx"),
    "/new place/village.tsx": renamed("village.tsx").replace(".png", ".svg"),
    "/new place/my #1 town.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="480" height="192"><path d="M0 0h480v192H0z" fill="#c0f"/></svg>',
  });
  const script = `<script src="${reader.otherHost}/embed/jaywalk.js"></script>`;
  await reader.opens('<jaywalk-game level="old name.toml" init-intro="false"></jaywalk-game>', script);
  await reader.seesItStart();
  assert(await reader.findsColour([204, 0, 255], 100));

  Object.assign(reader.routes, { "/new place/village.tsx": renamed("village.tsx"), "/new place/my #1 town.png": projectFile("levels/village.png") });
  await reader.page.reload();
  await reader.seesItStart();
  await reader.photographs("tiled");
  await reader.page.mouse.click(400, 20);
  await reader.presses("l", "ArrowDown", "Enter", "l");
  await reader.photographs("picker");
  await reader.presses("Enter", "Enter");
  assert.equal((await reader.keepsTheRound()).level.name, "old name.toml", "it is still in the picker");
});

story("Save downloads the tuned level, and the painted one", DESKTOP, async (reader) => {
  const level = (reader.routes["/ring.toml"] = "# My ring.\n[map]\ntiles = '''\n.....\n.###.\n.....\n'''\n[[traffic]]\ncount = 1\n");
  await reader.plays('level="ring.toml" init-intro="false"');
  await reader.page.mouse.click(300, 20);
  await reader.presses("t");
  await reader.clicks({ x: 745, y: 105 });
  await reader.photographs("tuned");
  const tuned = await reader.downloadsWith("Control+s");
  assert(tuned.name === "my-ring.toml" && tuned.text.startsWith(level) && tuned.text.includes("[profiles.safe]"), tuned.text);
  await reader.presses("t", "b", "5");
  await reader.clicks({ x: 580, y: 260 });
  await reader.photographs("painted");
  assert.equal((await reader.downloadsWith("Control+s")).text, tuned.text.replace(".###.", "....."));
});

story("a best score is still there after a reload", DESKTOP, async (reader) => {
  reader.routes["/quick.toml"] = "[player]\nat = [0, 0]\n[biscuits]\nbakery = [0, 0]\ndoors = [[1, 0]]\nmax_load = 1\nclock = 2\ntime_bonus = 0\n";
  const stored = () => reader.page.evaluate(() => localStorage["jaywalk/scores.json"]);
  await reader.plays('level="quick.toml" init-intro="false"');
  await reader.page.waitForFunction(() => localStorage["jaywalk/scores.json"]);
  const [[key, best]] = Object.entries(JSON.parse(await stored()).best);
  assert(key.startsWith("quick#") && best > 0);
  const better = JSON.stringify({ format: 1, best: { [key]: best + 1 } });
  await reader.page.evaluate((better) => (localStorage["jaywalk/scores.json"] = better), better);
  await reader.plays('level="quick.toml" init-intro="false"');
  while (!(await reader.findsMainButton())) await reader.waitsFrames(10);
  await reader.photographs("best-score");
  assert.equal(await stored(), better, "the same round again does not beat it");
});

story("a recording of the first release is played", DESKTOP, async (reader) => {
  const recording = JSON.parse((reader.routes["/drive.json"] = projectFile("tests/released/0.1.0/crosswalk.recording.json")));
  await reader.plays('replay="drive.json"');
  await reader.waitsFrames(60);
  await reader.photographs("replay");
  const { seed, steps, inputs } = await reader.keepsTheRound();
  const keysUpTo = (inputs) => inputs.filter(([step, { keys }]) => step < steps && keys).map(([step, { keys }]) => [step, keys.up]);
  assert(seed === recording.seed && keysUpTo(inputs).length > 0);
  assert.deepEqual(keysUpTo(inputs), keysUpTo(recording.inputs));
});
