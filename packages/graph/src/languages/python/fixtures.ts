/** Gives a pytest parameter the value of the fixture that it names. */
import type { FactsBuilder, Token } from "../../facts/builder";
import { type Declaration, type Outline, Space, type Term } from "../../facts/model";
import type { SyntaxNode } from "../../facts/syntax";
import { call, either, implied, member, moduleNamed } from "../../facts/terms";
import { pick } from "../../resolve/names";
import { foldersAround, inFolder } from "../../resolve/paths";
import { unknownValue, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { firstOf } from "../settings";

/** The name of a module that does not exist, whose members are the pytest fixtures that a file can ask for. */
export const fixturesModule = "@fixtures";
const fixturesScope = (path: string) => `python@fixtures:${path}`;

export function publishFixture(facts: FactsBuilder, declaration: Declaration, decorators: readonly SyntaxNode[]): void {
  const decorator = decorators.find(({ text }) => /^@(\w+\.)?fixture\b/.test(text));
  const name = /\bname\s*=\s*["'](\w+)/.exec(decorator?.text ?? "")?.[1] ?? declaration.name;
  if (decorator && declaration.kind === "function") facts.publish(declaration, [fixturesScope(facts.path), name]);
}

/** Tests and fixtures are handed the fixtures that their parameters name. */
export const takesFixtures = ({ name, file, keys }: Declaration): boolean =>
  (name.startsWith("test") && /(^|\/)test_[^/]*$|_test\.py$/.test(file.path)) ||
  keys.some(([scope]) => scope === fixturesScope(file.path));

export function readFixture(facts: FactsBuilder, name: Token): Term {
  // A fixture that asks for its own name means the one that it overrides.
  const asked = name.text === facts.owner.name ? `^${name.text}` : name.text;
  const result = call(facts.site("references", name, member(moduleNamed(fixturesModule, facts.file), asked)));
  return either(member(result, "@yield"), implied(result, "@await"), result);
}

/** The file's own fixture, or else that of the nearest `conftest.py`. */
export function findFixture(world: World, asked: string, { path }: Outline): Value {
  const shared = foldersAround(path)
    .map((folder) => inFolder(folder, "conftest.py"))
    .filter((home) => home !== path);
  const [homes, name] = asked.startsWith("^") ? [shared, asked.slice(1)] : [[path, ...shared], asked];
  return (
    firstOf(homes, (home) => pick(world, world.catalogue.get(fixturesScope(home), name), Space.call)) ?? unknownValue
  );
}
