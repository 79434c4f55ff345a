// Getting the engine and a level's files, or an error that names the address and the cause.
import { fetchByPage, showProgress } from "./host.js";

/** The most bytes in a level's file, as in the window. */
const LARGEST = 64 << 20;
/** Milliseconds without a byte after which the engine's download counts as cut. */
const STALL = 30_000;

/** @type {(address: URL | string, cause: string) => Error} */
const cannotLoad = (address, cause) => new Error(`Cannot load ${address}: ${cause}.`);

/** @type {(body: Blob, magic: RegExp) => Promise<boolean>} */
const beginsWith = async (body, magic) => magic.test(await body.slice(0, 200).text());

/** @type {(address: URL, status: number, body: Blob) => Promise<void>} */
async function refuseWrongAnswer(address, status, body) {
  if (status >= 300) throw cannotLoad(address, status === 404 ? "there is no such file (404)" : `the server answers with ${status}`);
  if (await beginsWith(body, /^\s*<(!doctype html|html|head|body)/i)) {
    throw cannotLoad(address, "the server sends a web page, and not the file itself");
  }
}

/** @type {(written: string, base: string) => URL} */
export function addressOf(written, base) {
  if (!URL.canParse(written, base)) throw cannotLoad(written, "that is not a valid address");
  return new URL(written, base);
}

/**
 * @param {URL} address
 * @param {string} origin That of the page.
 * @returns {Promise<{ url: string, body: Blob }>} With the address that it came from in the end.
 */
export async function fetchFile(address, origin) {
  const answer = await fetchByPage(address);
  if (!answer) {
    const barred = `it is on another origin than the page, and either does not answer or lacks the header Access-Control-Allow-Origin: ${origin}`;
    throw cannotLoad(address, address.origin === origin ? "the connection failed, or a redirect led to another origin" : barred);
  }
  await refuseWrongAnswer(address, answer.status, answer.body);
  if (answer.body.size > LARGEST) throw cannotLoad(address, `it is larger than the limit of ${LARGEST >> 20} MiB`);
  return answer;
}

/** @type {(file: { url: string, body: Blob }) => Promise<string>} */
export async function textOf({ url, body }) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await body.arrayBuffer());
  } catch {
    throw cannotLoad(url, "it is not UTF-8 text");
  }
}

/** @returns {Promise<ArrayBuffer>} The WebAssembly module. */
export async function fetchEngine() {
  const [address, chunks, giveUp] = [new URL("engine_bg.wasm.gz", import.meta.url), [], new AbortController()];
  let [bytes, stall] = [0, setTimeout(() => giveUp.abort(), STALL)];
  const cut = () => Promise.reject(cannotLoad(address, `the download broke off after ${(bytes / 1e6).toFixed(1)} MB`));
  const response = await fetch(address, { cache: "no-cache", signal: giveUp.signal }).catch(cut);
  // The length of what a host has packed again says nothing of the bytes that arrive here.
  const total = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  /** @param {Uint8Array} chunk */
  const write = (chunk) => {
    clearTimeout(stall);
    stall = setTimeout(() => giveUp.abort(), STALL);
    chunks.push(chunk);
    showProgress((bytes += chunk.length), total);
  };
  await response.body.pipeTo(new WritableStream({ write })).catch(cut);
  const body = new Blob(chunks);
  await refuseWrongAnswer(address, response.status, body);
  // The headers do not tell whether the browser has taken off our packing or the host's.
  if (await beginsWith(body, /^\0asm/)) return body.arrayBuffer();
  return new Response(body.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer().catch(cut);
}
