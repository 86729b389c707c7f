import type { DocumentRole } from "@x/files/roles";
import { roleWordings } from "../query/roles";
import type { Scope } from "../scope";
import type { Corpus } from "../storage/corpus";
import { weights } from "./weights";

/** What the score of each kind of file is multiplied by. */
export type RoleFactors = Record<DocumentRole, number>;

/** The boost of a role that the query asks for. One that it only mentions gets back half of its demotion. */
const askedFactor = 1.4;

export function roleFactors(query: string): RoleFactors {
  const { demoted, data, declaration } = weights;
  const factors = {
    source: 1,
    declaration,
    data,
    test: demoted,
    docs: demoted,
    example: demoted,
    vendored: demoted,
    generated: demoted,
  };
  for (const { role, asks, mentions } of roleWordings()) {
    if (asks.test(query)) factors[role] = askedFactor;
    else if (mentions?.test(query)) factors[role] = (factors[role] + 1) / 2;
  }
  return factors;
}

/** The factor of each document, by index. It is 0 out of scope. */
export function roleBoostsOf({ documents }: Corpus, scope: Scope, factors: RoleFactors): Float32Array {
  const roleBoosts = new Float32Array(documents.length);
  for (const document of documents) if (scope.includes(document)) roleBoosts[document.index] = factors[document.role];
  return roleBoosts;
}

/** The factor of the document that holds a chunk. */
export const roleBoostAt = ({ owners }: Corpus, roleBoosts: Float32Array, ordinal: number): number =>
  roleBoosts[owners[ordinal] ?? -1] ?? 0;

/**
 * When a query is one name and some document holds it, the others match only its parts. They must not pass the
 * name's own definition, even if that is in a test.
 */
export function demotePartialMatches(corpus: Corpus, roleBoosts: Float32Array, holders: Uint32Array, factor: number) {
  if (!holders.some((ordinal) => roleBoostAt(corpus, roleBoosts, ordinal) > 0)) return;
  const factors = new Float32Array(roleBoosts.length).fill(factor);
  for (const ordinal of holders) factors[corpus.ownerOf(ordinal).index] = 1;
  roleBoosts.set(roleBoosts.map((own, index) => own * (factors[index] ?? 1)));
}
