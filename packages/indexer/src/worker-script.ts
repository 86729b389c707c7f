/** `src` and `dist` are siblings, so this finds the built worker from the sources and from a bundle alike. */
export const workerScript = new URL("../dist/worker.js", import.meta.url);
