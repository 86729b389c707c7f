// The highlighter and the layout engine take longer to load than a search takes to answer, and few programs ever draw
// a page. So neither is imported until one is drawn.
import { createRequire } from "node:module";

interface PageLibraries {
  lowlight: typeof import("lowlight");
  dagre: typeof import("@dagrejs/dagre");
}

let loaded: PageLibraries | undefined;

/** For a caller that can wait. A bundler follows these imports, and so takes the libraries in. */
export async function loadPageLibraries(): Promise<void> {
  loaded ??= { lowlight: await import("lowlight"), dagre: await import("@dagrejs/dagre") };
}

/** `renderHtml` is synchronous, so it requires what nobody has loaded. */
export function pageLibraries(): PageLibraries {
  const load = createRequire(import.meta.url);
  loaded ??= { lowlight: load("lowlight"), dagre: load("@dagrejs/dagre") };
  return loaded;
}
