// Loads Pyodide and a panel's bundle, then answers each run with its progress and its outcome.
const HOME = "/live-lab";
let trials = null;
let bytes = 0;
let downloads = 0;

const giveUp = (error) => postMessage({ broken: String(error.message ?? error).trim().split("\n").at(-1), loaded: Boolean(trials) });

// Pyodide reports no progress, and only logs some failures and then waits for ever. So we watch its downloads.
const plainFetch = fetch;
globalThis.fetch = async (url, options) => {
  if (trials) return plainFetch(url, options);
  const name = String(url.url ?? url).split("/").at(-1);
  const response = await plainFetch(url, options).catch(() => null);
  if (!response?.ok) {
    giveUp(`${name} did not arrive`);
    throw new Error(`${name} did not arrive`);
  }
  count(response.clone().body.getReader()).catch(giveUp);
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

async function count(reader) {
  downloads += 1;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    bytes += part.value.length;
    if (!trials) postMessage({ stage: "load", bytes });
  }
  if (--downloads === 0 && !trials) postMessage({ stage: "start", bytes });
}

async function load({ assets, bundle, runtime }) {
  const get = (path) => fetch(new URL(path, assets));
  const indexURL = new URL(runtime, assets).href;
  const [{ loadPyodide }, text, lock] = await Promise.all([
    import(`${indexURL}pyodide.mjs`),
    get(bundle).then((response) => response.text()),
    get(`${indexURL}pyodide-lock.json`).then((response) => response.json()),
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
