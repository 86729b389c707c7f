import { sharedDepth } from "@x/common";
import type { FactsBuilder } from "../../facts/builder";
import type { Declaration, Outline } from "../../facts/model";
import { evaluate } from "../../resolve/evaluate";
import { baseNameOf, folderOf, joinPath } from "../../resolve/paths";
import { external, missing, moduleOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";

/** The scope in which a file is found by the last one or two parts of its path. */
const namesScope = "c@files";
const maxNamesakes = 12;

const tailOf = (path: string) => path.split("/").slice(-2).join("/");

export function publishFile(facts: FactsBuilder): void {
  for (const name of new Set([facts.file.name, tailOf(facts.path)])) facts.publish(facts.file, [namesScope, name]);
}

const standardHeader =
  /^(assert|ctype|errno|fcntl|float|inttypes|limits|locale|math|memory|poll|pthread|signal|std\w+|strings?|time|unistd|wchar|windows|io|process)\.h$|^(sys|net|netinet|arpa|linux)\/|^\w+$/;

/**
 * The include path of a build is not known, so an include means the nearest file whose path ends as it is written.
 * The specifier keeps its opening quote or bracket; an empty one is the global namespace, as in `::close`.
 */
export function findModule(world: World, specifier: string, { file }: Declaration): Value {
  if (specifier === "")
    return { is: "module", scope: file.declarations[0]?.inner ?? "", declaration: undefined, path: "" };
  const [isQuoted, written] = [specifier.startsWith('"'), specifier.slice(1)];
  const beside = isQuoted ? world.catalogue.file(joinPath(folderOf(file.path), written)) : undefined;
  if (beside) return moduleOf(beside);
  if (!isQuoted && standardHeader.test(written)) return external();
  const suffix = joinPath(written).replace(/^(\.\.\/)+/, "");
  const matches = world.catalogue
    .nearest(namesScope, tailOf(suffix), file.path, maxNamesakes)
    .filter((one) => one.file !== file && `/${one.file.path}`.endsWith(`/${suffix}`));
  const closeness = (one: Declaration) => {
    const root = one.file.path.slice(0, -suffix.length);
    const isUsualRoot = file.path.startsWith(root) || /^inc(lude)?$/.test(baseNameOf(root.slice(0, -1)));
    return 2 * sharedDepth(root, file.path) + Number(isUsualRoot);
  };
  const [best] = matches.sort((a, b) => closeness(b) - closeness(a));
  return best ? moduleOf(best) : isQuoted && !standardHeader.test(written) ? missing : external();
}

function includesOf(world: World, file: Outline): readonly Outline[] {
  const find = () =>
    (world.catalogue.file(file.path)?.bases ?? []).flatMap((include) => {
      const module = evaluate(world, include, file);
      return module.is === "module" && module.declaration ? [module.declaration.file] : [];
    });
  return world.cached(file, "includes", find, []);
}

/** A header with more includes than this gathers a whole library. What it reaches is worked out once, for all its users. */
const umbrellaFrom = 64;

const includeCountOf = ({ declarations }: Outline) => declarations[0]?.bases.length ?? 0;

function closureOf(world: World, file: Outline, isLeftOut: (header: Outline) => boolean): Set<Outline> {
  const reached = new Set([file]);
  for (const known of reached) {
    if (known === file || !isLeftOut(known)) for (const included of includesOf(world, known)) reached.add(included);
  }
  return reached;
}

/** The file, and every file that it includes, directly or not. */
export function reachOf(world: World, file: Outline): Pick<ReadonlySet<Outline>, "has"> {
  const isUmbrella = (header: Outline) => includeCountOf(header) > umbrellaFrom;
  const wholeReachOf = (header: Outline) =>
    world.cached(header, "whole reach", () => closureOf(world, header, () => false), new Set([header]));
  const find = () => {
    const near = closureOf(world, file, isUmbrella);
    const far = [...near].filter((header) => header !== file && isUmbrella(header)).map(wholeReachOf);
    return far.length === 0 ? near : { has: (one: Outline) => near.has(one) || far.some((set) => set.has(one)) };
  };
  return world.cached(file, "reach", find, new Set([file]));
}
