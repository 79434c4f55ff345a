// Loads what the page has ordered, and starts the engine on it.
import init, { Show } from "./engine.js";
import { addressOf, fetchEngine, fetchFile, textOf } from "./fetching.js";
import { connect, fail } from "./host.js";

/** @type {(address: URL) => string} */
function fileName(address) {
  const name = address.pathname.split("/").pop();
  try {
    return decodeURIComponent(name);
  } catch {
    // A % that escapes nothing is part of the name.
    return name;
  }
}

/**
 * The level or the recording at an address, with all the files that it names.
 * @type {(order: Order, engine: Promise<unknown>) => Promise<Show>}
 */
async function fetchShow({ level, replay, base, origin }, engine) {
  const address = addressOf(replay ?? level, base);
  const [file] = await Promise.all([fetchFile(address, origin), engine]);
  const [name, text] = [fileName(address), await textOf(file)];
  // With its extension, it cannot be taken for a bundled level of the same name.
  const show = replay ? Show.recording(address.href, text) : Show.level(name.includes(".") ? name : `${name || "level"}.toml`, text);
  /** @type {(path: string) => Promise<{ url: string, body: Blob }>} */
  const beside = async (path) => fetchFile(addressOf(path.split("/").map(encodeURIComponent).join("/"), file.url), origin);
  for (let path; (path = show.missingFile()) !== undefined; ) show.addFile(path, await textOf(await beside(path)));
  // As in the window, a level runs without a picture that is missing.
  await Promise.all(show.pictures().map((path) => beside(path).then(
    async ({ body }) => {
      const bytes = new Uint8Array(await body.arrayBuffer());
      show.addPicture(path, bytes, "");
    },
    (problem) => show.addPicture(path, undefined, problem.message),
  )));
  return show;
}

/** @type {(order: Order, port: MessagePort) => Promise<void>} */
export async function run(order, port) {
  connect(port);
  if (!document.createElement("canvas").getContext("webgl2")) throw new Error("This browser has no WebGL 2, or has it switched off.");
  document.querySelector("canvas").addEventListener("webglcontextlost", () => {
    fail("The browser has taken away the WebGL context, as it does when graphics memory is short or the driver restarts.");
  });
  const engine = fetchEngine().then((bytes) => init({ module_or_path: bytes }));
  const isBundled = !order.replay && /^[\w-]+$/.test(order.level);
  const show = await (isBundled ? engine.then(() => Show.bundled(order.level)) : fetchShow(order, engine));
  show.start(order.seed ?? undefined, order.intro, matchMedia("(pointer: coarse)").matches);
}
