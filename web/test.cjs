// Run by web/test: node test.cjs SITE CHROMIUM SCREENSHOT_FOLDER
const assert = require("node:assert");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { chromium } = require("playwright-core");

const [site, executablePath, shots] = process.argv.slice(2);
const types = { ".js": "text/javascript", ".html": "text/html" };

// The second half of the engine waits for this, so that the loading screen can be seen.
let finishDownload;
const downloadMayFinish = new Promise((resolve) => (finishDownload = resolve));

const server = http.createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  const file = path.join(pathname.startsWith("/levels/") ? path.join(__dirname, "..") : site, pathname);
  if (pathname === "/") {
    response.setHeader("Content-Type", "text/html");
    response.end(`<body style="margin:0"><script src="jaywalk.js"></script>
      <jaywalk-game ${searchParams.get("attributes")} style="width:880px;height:500px"></jaywalk-game><input>`);
  } else if (fs.existsSync(file)) {
    response.setHeader("Content-Type", types[path.extname(file)] ?? "application/octet-stream");
    const bytes = fs.readFileSync(file);
    const atOnce = file.endsWith(".gz") ? bytes.length >> 1 : bytes.length;
    response.setHeader("Content-Length", bytes.length);
    response.write(bytes.subarray(0, atOnce));
    if (atOnce < bytes.length) downloadMayFinish.then(() => response.end(bytes.subarray(atOnce)));
    else response.end();
  } else {
    response.writeHead(404).end();
  }
});

server.listen(0, "127.0.0.1", async () => {
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"];
  const browser = await chromium.launch({ executablePath, args });
  const page = await browser.newPage({ viewport: { width: 900, height: 540 }, hasTouch: true });
  const frame = page.frameLocator("iframe");
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const open = (attributes) => page.goto(`http://127.0.0.1:${server.address().port}/?${new URLSearchParams({ attributes })}`, { waitUntil: "commit" });
  const started = async () => {
    await frame.locator("canvas").waitFor();
    await frame.locator("#loading").waitFor({ state: "detached", timeout: 90_000 });
    await page.waitForTimeout(6000);
  };
  const shot = (name, clip) => page.screenshot({ path: path.join(shots, `${name}.png`), clip });
  // A patch that changes only when the thing on it does.
  const changes = async (clip, action) => {
    const before = await shot("patch", clip);
    await action();
    await page.waitForTimeout(2500);
    return !before.equals(await shot("patch", clip));
  };

  await open('level="slimes" init-seed="4711" init-intro="false"');
  await frame.locator('progress[value^="0.49"], progress[value="0.5"]').waitFor();
  await shot("loading");
  finishDownload();
  await started();
  assert.deepEqual(await frame.locator("canvas").boundingBox(), { x: 0, y: 0, width: 880, height: 500 }, "it fits its box");
  const homeButton = { x: 497, y: 460, width: 80, height: 16 };
  await page.locator("input").focus();
  assert(!(await changes(homeButton, () => page.keyboard.press("h"))), "it leaves keys to the page");
  assert(await changes(homeButton, () => page.touchscreen.tap(537, 430)), "the shop works by touch");
  await frame.locator("canvas").click({ position: { x: 440, y: 100 } });
  assert(await changes(homeButton, () => page.keyboard.press("h")), "it takes keys once it has the focus");
  await page.touchscreen.tap(149, 430);
  await page.waitForTimeout(2500);
  await shot("slimes");
  // A flat patch makes a tiny PNG, which is what the castle would be if the art had not reached the GPU.
  assert((await shot("patch", { x: 410, y: 190, width: 60, height: 60 })).length > 1500, "the art is drawn");

  await open('level="levels/tiled.toml"');
  await started();
  await shot("level-by-url");

  await page.setViewportSize({ width: 390, height: 640 });
  await open('level="slimes" init-intro="false" style="width:390px;height:600px"');
  await started();
  await shot("phone");

  await open('level="slims"');
  await frame.getByText("did you mean `slimes`").waitFor({ timeout: 90_000 });
  assert.deepEqual(errors, []);
  console.log(`The embed works. Screenshots are in ${shots}.`);
  await browser.close();
  server.close();
});
