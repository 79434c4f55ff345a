// The embed can be played at the size that it gets, with fingers alone.
const assert = require("node:assert");
const { phone, projectFile, story } = require("./reader.cjs");

/** The colour of the button that resets the view. */
const CREAM = [255, 243, 217];

for (const [width, height] of [[320, 568], [390, 844], [568, 320], [716, 900]]) {
  story(`both games can be started and played on a screen of ${width} by ${height}`, phone(width, height), async (reader) => {
    const shot = (name) => reader.photographs(`${width}x${height}-${name}`);
    await reader.plays('level="slimes" init-seed="4711"');
    const box = await reader.game.boundingBox();
    await shot("slimes-title");
    await reader.taps(await reader.findsMainButton());
    const isSideways = box.width > 1.4 * (box.height - 64);
    const worker = !isSideways ? { x: 40, y: box.height - 70 } : { x: box.width - (height < 400 ? 120 : 30), y: 100 };
    await reader.taps(worker);
    await shot("slimes");
    assert.deepEqual((await reader.keepsTheRound()).inputs[0][1].actions, [{ buy: "worker" }]);

    reader.routes["/short.toml"] = projectFile("levels/crosswalk.toml").toString().replace(/^clock = .*/m, "clock = 12");
    await reader.plays('level="short.toml"');
    await shot("crosswalk-title");
    await reader.taps(await reader.findsMainButton());
    await reader.swipes({ x: box.x + 62, y: box.y + box.height - 62 }, { x: 50, y: -8 }, 10);
    await shot("crosswalk");
    while (!(await reader.findsMainButton())) await reader.waitsFrames(10);
    await shot("crosswalk-end");
    const { inputs } = await reader.keepsTheRound();
    assert(inputs.some(([, { keys }]) => keys?.up > 0.5) && (await reader.scrolled()) === 0, "the stick drives, and does not scroll");
  });
}

story("a swipe scrolls the page, a drag moves the view, and a tap brings it back", phone(390, 844), async (reader) => {
  await reader.plays('init-intro="false"');
  const findsWayBack = () => reader.findsColour(CREAM, 70);
  await reader.swipes({ x: 200, y: 250 }, { x: 0, y: -80 });
  assert((await reader.scrolled()) > 30 && !(await findsWayBack()));
  await reader.page.evaluate(() => scrollTo(0, 0));
  await reader.swipes({ x: 300, y: 250 }, { x: -200, y: 0 });
  await reader.photographs("phone-dragged");
  const button = await findsWayBack();
  await reader.taps({ x: button.x, y: button.y + 15 });
  assert.equal(await findsWayBack(), undefined);

  await reader.taps({ x: 312, y: 26 });
  await reader.photographs("phone-menu");
  await reader.presses("F1");
  await reader.photographs("phone-keys");
  await reader.presses("l");
  await reader.swipes({ x: 200, y: 400 }, { x: 0, y: -60 });
  await reader.photographs("phone-levels");
  assert.equal(await reader.scrolled(), 0, "a list in the game takes the swipe");
});

story("sound starts with the first tap, and stops out of view", phone(390, 844), async (reader) => {
  await reader.page.addInitScript(() => (window.AudioContext = new Proxy(AudioContext, {
    construct: (...call) => (window.sound = Reflect.construct(...call)),
  })));
  await reader.plays('init-intro="false"');
  assert.equal(await reader.frame.evaluate(() => sound.state), "suspended");
  await reader.taps({ x: 200, y: 200 });
  await reader.frame.waitForFunction(() => sound.state === "running" && sound.currentTime > 1);
  await reader.page.evaluate(() => scrollTo(0, 1000));
  await reader.frame.waitForFunction(() => sound.state === "suspended", null, { polling: 100 });
});

for (const hasApi of [true, false]) {
  story(`a button fills the screen, ${hasApi ? "with" : "as on an iPhone without"} the browser's help`, phone(390, 844), async (reader) => {
    if (!hasApi) await reader.page.addInitScript(() => Object.defineProperty(document, "fullscreenEnabled", { value: undefined }));
    await reader.plays('init-intro="false"');
    for (const height of [844, 460]) {
      await reader.game.getByRole("button", { name: "Full screen" }).tap();
      await reader.frame.waitForFunction((height) => innerHeight === height, height);
      await reader.waitsFrames(20);
      await reader.photographs(`phone-${height}-high`);
    }
  });
}
