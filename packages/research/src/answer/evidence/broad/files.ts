// The parts of a repository that the searches for a broad question keep to.
import { memoize } from "@x/common";
import { isTranslation } from "@x/files/roles";
import type { IndexedFile } from "@x/indexer";
import type { PageOptions } from "@x/search";

export type FileFilters = Record<
  "evidence" | "code" | "translations" | "prose" | "settings",
  NonNullable<PageOptions["where"]>
>;

const settingsName =
  /(?:^|[/._-])(?:env|settings?|config|configuration|conf|properties|application|appsettings)(?:$|[/._-])/i;
const settingsFormat = /\.(?:ya?ml|toml|ini|cfg|properties)$/;

/** Whether a file of the project's own is named as one that holds settings. */
export const isSettingsFile = ({ path, role }: { path: string; role: string }): boolean =>
  (role === "source" || role === "data") &&
  (settingsFormat.test(path) || settingsName.test(path.slice(path.lastIndexOf("/") + 1)));

/** The snapshots of one generation share one list of files, so its translations are found once. */
export const filtersOf = memoize((files: readonly IndexedFile[]): FileFilters => {
  const translations = new Set(files.map(({ path }) => path).filter(isTranslation));
  return {
    evidence: ({ path }) => !translations.has(path),
    code: ({ path, role }) => role === "source" && !translations.has(path),
    translations: ({ path }) => translations.has(path),
    settings: (file) => isSettingsFile(file) && !translations.has(file.path),
    prose: ({ path, role }) => (role === "docs" || role === "test") && !translations.has(path),
  };
}, new WeakMap());
