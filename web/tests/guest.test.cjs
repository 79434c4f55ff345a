// The embed leaves the page to its reader.
const assert = require("node:assert");
const { DESKTOP, phone, story } = require("./reader.cjs");

story("the wheel and the browser's keys stay the page's, with or without the focus", DESKTOP, async (reader) => {
  const { page } = reader;
  await reader.plays('level="slimes" init-intro="False"');
  assert.equal(await reader.findsMainButton(), undefined, "there is no title card");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
  await page.mouse.move(400, 200);
  for (const expected of [40, 80]) {
    await page.mouse.wheel(0, 40);
    await page.waitForFunction((expected) => scrollY === expected, expected);
    await page.mouse.click(400, 200);
  }
  await reader.frame.evaluate(() => addEventListener("keydown", (event) => (window.lastKey = event), true));
  const swallowed = [];
  for (const key of ["F5", "Control+f", "F12", "Alt+ArrowRight", "Space", "ArrowDown", "1"]) {
    await reader.presses(key);
    if (await reader.frame.evaluate(() => lastKey.defaultPrevented)) swallowed.push(key);
  }
  assert.deepEqual(swallowed, ["Space", "ArrowDown", "1"]);
  await reader.photographs("desktop-slimes");

  await reader.presses("l");
  await page.mouse.wheel(0, 200);
  await reader.waitsFrames(20);
  assert.equal(await reader.scrolled(), 80, "a list in the game takes the wheel");
  await reader.presses("Escape");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.type("2");
  assert.equal(await page.locator("input").inputValue(), "2", "Tab leads on through the page");
  await page.evaluate(() => scrollTo(0, 0));
  const purchases = (await reader.keepsTheRound()).inputs.flatMap(([, input]) => input.actions ?? []);
  assert.deepEqual(purchases, [{ buy: "worker" }]);
});

story("a game far down the page loads only when it is reached, and runs only while in view", DESKTOP, async (reader) => {
  const { page } = reader;
  await reader.opens('<div style="height: 3000px"></div><jaywalk-game level="wander" init-intro="false"></jaywalk-game>');
  await page.waitForTimeout(2000);
  assert.deepEqual(reader.requested.filter((file) => file.startsWith("/embed")), ["/embed/jaywalk.js"]);
  await page.evaluate(() => scrollTo(0, 3000));
  await reader.seesItStart();
  await page.evaluate(() => scrollTo(0, 3400));
  await reader.waitsFrames(5);
  const { steps } = await reader.keepsTheRound();
  await page.evaluate(() => scrollTo(0, 0));
  await page.waitForTimeout(3000);
  await reader.frame.evaluate(() => (WebGL2RenderingContext.prototype.drawElementsInstanced = new Proxy(
    WebGL2RenderingContext.prototype.drawElementsInstanced,
    { apply: (...call) => ((window.hasDrawn = true), Reflect.apply(...call)) },
  )));
  await page.waitForTimeout(2000);
  assert.equal(await reader.frame.evaluate(() => window.hasDrawn), undefined);
  await page.evaluate(() => scrollTo(0, 3400));
  await reader.frame.waitForFunction(() => window.hasDrawn);
  assert.equal((await reader.keepsTheRound()).steps, steps, "a strip of it is not enough to play in");
  await page.evaluate(() => scrollTo(0, 3000));
  await reader.waitsFrames(20);
  assert((await reader.keepsTheRound()).steps > steps);
});

story("the element keeps to the width of a phone, and to a size that it is given", phone(390, 844), async (reader) => {
  reader.routes["/embed/frame.html"] = () => {};
  const usual = { "": [374, 460], "height: 560px": [374, 560], "aspect-ratio: 1": [374, 374] };
  const withWidth = { ...usual, "width: 880px; height: 200px": [374, 200] };
  // A grid's column grows to any width that is asked of it.
  for (const [parent, sizes] of Object.entries({ block: withWidth, flex: withWidth, grid: usual })) {
    for (const [style, size] of Object.entries(sizes)) {
      await reader.opens(`<div style="display: ${parent}"><jaywalk-game style="${style}"></jaywalk-game></div>`);
      const { width, height } = await reader.game.boundingBox();
      assert.deepEqual([width, height].map(Math.round), size, `${style} in a ${parent}`);
    }
  }
});

story("the script works as a module, and twice", DESKTOP, async (reader) => {
  const scripts = '<script type="module">import "/embed/jaywalk.js"; import "/embed/jaywalk.js?again"</script>';
  await reader.opens('<jaywalk-game></jaywalk-game>', scripts);
  await reader.seesItStart();
  await reader.photographs("desktop-title");
  await reader.page.addScriptTag({ url: "/embed/jaywalk.js" });
  assert(await reader.findsMainButton());
});
