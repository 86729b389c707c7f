import type { Scope } from "./model";

export const mix = (hash: number, word: number): number => {
  const mixed = Math.imul(hash ^ word, 0x5bd1e995);
  return mixed ^ (mixed >>> 15);
};

/** A signed 32-bit hash. */
export function hashText(text: string, seed = 0x2545f491): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return mix(hash, text.length);
}

/** A 53-bit hash, which a JavaScript number and a SQL integer both hold exactly. */
export const wideHash = (text: string): number =>
  (hashText(text, 0x1b873593) >>> 11) * 2 ** 32 + (hashText(text) >>> 0);

export const hashScope = (scope: Scope): number => (typeof scope === "string" ? hashText(scope) : scope | 0);

/** Keys may collide: that costs a needless load or a needless resolution, and never changes a result. */
export const hashKey = (scope: Scope, name: string): number => hashText(name, hashScope(scope));
