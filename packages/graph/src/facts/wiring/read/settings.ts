/** Reads the settings that can be a part of a route from a `.properties` or YAML file. */

const pathKey = /(path|prefix|base|url|uri|version|endpoint|route|mapping|root)s?$/i;
/** A path, a placeholder, or a word. The rest of such a file holds passwords and addresses, and is not kept. */
const isPartOfPath = (key: string, value: string) =>
  value.startsWith("/") || (pathKey.test(key) && /^(\$\{.*|[\w./-]*)$/.test(value));

/** `contextPath`, `context-path` and `context_path` are one key. */
export const settingKey = (written: string): string => written.replace(/[-_]/g, "").toLowerCase();

/** Nested keys are joined with dots. Later documents of the file are for other profiles, and are left out. */
export function settingsIn(text: string, isNested: boolean): Record<string, string> {
  const [document = ""] = text.replace(/^\s*(#.*\s+)*---/, "").split(/^#?---\s*$/m);
  const values = new Map<string, string>();
  let parents: { indent: number; key: string }[] = [];
  for (const [, space = "", key = "", rest = ""] of document.matchAll(/^\uFEFF?( *)([\w.-]+) *[:=](.*)/gm)) {
    parents = [...parents.filter(({ indent }) => isNested && indent < space.length), { indent: space.length, key }];
    const value = rest
      .replace(/\s#.*/, "")
      .trim()
      .replace(/^(["'])(.*)\1$/, "$2");
    if (value && isPartOfPath(key, value)) values.set(settingKey(parents.map((one) => one.key).join(".")), value);
  }
  return Object.fromEntries(values);
}
