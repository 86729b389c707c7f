/**
 * An occurrence is a name that is written in a file, and that no site or declaration accounts for. Occurrences are what
 * makes "coverage complete" a proof: they are found without the extractor's help, so a form that it overlooks, a
 * template, or a language with no graph leaves a record that a query can find by name.
 *
 *     getattr(cart, "total")           total, in a string
 *     <b>{{ cart.total }}</b>          total, a member in a template
 *     handler: shop.views.total        total, in configuration, with the qualifier `views`
 *     log("the total is wrong")        nothing, as it is prose
 */
import { decode, encode } from "../encoding";

/**
 * Where a name is written. `code` has a graph and `foreign` code has none. A `script` is code inside a page.
 * Positions in this list and the next are stored, so a change needs a new `factsVersion`.
 */
const origins = ["code", "foreign", "script", "template", "string", "config"] as const;
export type Origin = (typeof origins)[number];

/**
 * How a name is written: alone, after a dot, before a dot, or as the key of an entry or argument. `file` is the base
 * name of a path, and `import` that of a module in an import that the extractor saw. `default` is a default export.
 */
const forms = ["name", "member", "qualifier", "key", "file", "import", "default"] as const;
export type Form = (typeof forms)[number];

export interface Occurrence {
  name: string;
  line: number;
  origin: Origin;
  form: Form;
  /** The part before the name in a dotted string, or the whole of a path. Otherwise empty. */
  qualifier: string;
}

export interface FileOccurrences {
  path: string;
  language: string;
  occurrences: Occurrence[];
}

/** `tax` for `../lib/tax.ios.ts`. */
export const baseNameOf = (path: string): string => /([^/.]*)[^/]*$/.exec(path.replace(/\/$/, ""))?.[1] ?? "";

export function packOccurrences(language: string, occurrences: readonly Occurrence[]): Uint8Array {
  const texts = new Map<string, number>();
  const indexOf = (text: string) => texts.get(text) ?? texts.set(text, texts.size).size - 1;
  const numbers: number[] = [];
  let lastLine = 0;
  for (const { name, line, origin, form, qualifier } of occurrences) {
    const shape = origins.indexOf(origin) * forms.length + forms.indexOf(form);
    numbers.push(indexOf(name), line - lastLine, shape, indexOf(qualifier));
    lastLine = line;
  }
  return encode([language, [...texts.keys()]], [numbers]);
}

/** With `names`, it gives the occurrences of those alone. */
export function unpackOccurrences(path: string, packed: Uint8Array, names?: ReadonlySet<string>): FileOccurrences {
  const { json, nextList } = decode<[string, string[]]>(packed);
  const [language, texts] = json;
  const occurrences: Occurrence[] = [];
  for (let numbers = nextList(), line = 0; numbers.left > 0; ) {
    const name = texts[numbers.next()] ?? "";
    line += numbers.next();
    const shape = numbers.next();
    const origin = origins[Math.floor(shape / forms.length)] ?? "foreign";
    const form = forms[shape % forms.length] ?? "name";
    const qualifier = texts[numbers.next()] ?? "";
    if (!names || names.has(name)) occurrences.push({ name, line, origin, form, qualifier });
  }
  return { path, language, occurrences };
}
