// Loads Pyodide and a panel's bundle, then answers each run with its progress and its outcome.
const HOME = "/live-lab";
let trials = null;
let bytes = 0;
let downloads = 0;

function giveUp(error) {
  const lastLine = String(error.message ?? error).trim().split("\n").at(-1);
  postMessage({ broken: lastLine, loaded: Boolean(trials) });
}

function reportLoading() {
  if (!trials) postMessage({ stage: downloads ? "load" : "start", bytes });
}

/** Counts a promise as a download for as long as it takes. The page gives up on one that stalls. */
async function downloading(promise) {
  downloads += 1;
  reportLoading();
  try {
    return await promise;
  } finally {
    downloads -= 1;
    reportLoading();
  }
}

async function countBytes(reader) {
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    bytes += part.value.length;
    reportLoading();
  }
}

// Pyodide reports no progress, and only logs some failures and then waits for ever. So we watch its downloads.
const plainFetch = fetch;
globalThis.fetch = async (url, options) => {
  if (trials) return plainFetch(url, options);
  const name = String(url.url ?? url).split("/").at(-1);
  const response = await downloading(plainFetch(url, options)).catch(() => null);
  if (!response?.ok) {
    giveUp(`${name} did not arrive`);
    throw new Error(`${name} did not arrive`);
  }
  downloading(countBytes(response.clone().body.getReader())).catch(() => giveUp(`${name} broke off`));
  return response;
};

// This also serves hosts that give .wasm files a type which streaming refuses.
const instantiateStreaming = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (source, imports) => {
  const response = await source;
  const typed = response.headers.get("content-type") === "application/wasm";
  const made = typed ? instantiateStreaming(response, imports) : WebAssembly.instantiate(await response.arrayBuffer(), imports);
  made.catch(giveUp);
  return made;
};

async function load({ assets, bundle, runtime }) {
  const get = (path) => fetch(new URL(path, assets));
  const indexURL = new URL(runtime, assets).href;
  const [{ loadPyodide }, text, lock] = await Promise.all([
    downloading(import(`${indexURL}pyodide.mjs`)),
    get(bundle).then((response) => response.text()),
    get(`${indexURL}pyodide-lock.json`).then((response) => response.json()),
    downloading(import(`${indexURL}pyodide.asm.mjs`)), // Pyodide would import it later, unwatched
  ]);
  const manifest = JSON.parse(text);
  const packages = Object.values(lock.packages)
    .filter((each) => each.imports.some((name) => manifest.packages.includes(name)))
    .map((each) => each.name);
  const paths = [...new Set([...Object.values(manifest.files), ...Object.values(manifest.steps)])];
  const [pyodide, ...files] = await Promise.all([
    loadPyodide({ indexURL, packages, lockFileContents: lock, packageBaseUrl: indexURL }),
    ...paths.map(async (path) => [path, new Uint8Array(await (await get(path)).arrayBuffer())]),
  ]);
  const absent = packages.filter((name) => !pyodide.loadedPackages[name]);
  if (absent.length) throw new Error(`${absent.join(", ")} could not be installed`);

  for (const [path, content] of [...files, ...Object.entries(manifest.own)]) {
    pyodide.FS.mkdirTree(`${HOME}/${path}`.replace(/\/[^/]*$/, ""));
    pyodide.FS.writeFile(`${HOME}/${path}`, content);
  }
  pyodide.pyimport("site").addsitedir(`${HOME}/own`);
  const report = (loop, done, total) => postMessage({ stage: "run", loop, done, total });
  return pyodide.pyimport("site_builder.browser.trials").Trials(text, HOME, report);
}

onmessage = async ({ data }) => {
  try {
    trials ??= await load(data);
    postMessage({ stage: "run" });
    const began = performance.now();
    const outcome = JSON.parse(trials.run(JSON.stringify(data.texts)));
    postMessage({ outcome, seconds: (performance.now() - began) / 1000 });
  } catch (error) {
    giveUp(error);
  }
};
