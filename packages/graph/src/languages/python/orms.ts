/** Lets the finders of Django's ORM and of SQLAlchemy return their model. `library.ts` describes their queries. */
import type { Outline, Space, Term } from "../../facts/model";
import type { SyntaxNode } from "../../facts/syntax";
import { builtin, implied, instance } from "../../facts/terms";
import { builtinValue } from "../../resolve/evaluate";
import { findInheritedMember } from "../../resolve/members";
import { mroOf } from "../../resolve/supertypes";
import { instanceOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";

/** `Parcel.objects` in Django and `Parcel.query` in Flask-SQLAlchemy, unless the model declares its own. */
export function findManager(world: World, owner: Value, name: string, space: Space, file: Outline): Value | undefined {
  if (owner.is !== "type" || (name !== "objects" && name !== "query")) return undefined;
  const model = instanceOf(owner.declaration);
  const isModel = mroOf(world, model).some((base) => base.is === "external" && base.name === "Model");
  if (!isModel || findInheritedMember(world, owner, name, space)) return undefined;
  return builtinValue(world, name === "objects" ? "QuerySet" : "@Query", [model], file);
}

const className = /^(\w+\.)*[A-Z]\w*[a-z]\w*$/;
const finderOfOne = /(^|\.)a?get_object_or_404$|(session|\bdb)\.(get|get_one|get_or_404)$/;
const finderOfMany = /^((sa|db|sqlalchemy)\.)?select$|(session|\bdb)\.query$/;
const runner = /(?:session|\bdb)\.(execute|scalars|scalar)$/;

/** The result of a call that is given a model or a query, such as `session.get(Parcel, 7)`. */
export function resultOfFinder(
  callee: SyntaxNode | undefined,
  args: readonly SyntaxNode[],
  call: Term,
): Term | undefined {
  const first = call.operands[1];
  if (!first || !/^(a?get|select|query|execute|scalar)/.test((callee?.child("attribute") ?? callee)?.text ?? ""))
    return undefined;
  const written = callee?.text ?? "";
  const method = runner.exec(written)?.[1];
  if (method) return implied(first, `@${method}`);
  if (!className.test(args[0]?.text ?? "")) return undefined;
  if (finderOfOne.test(written)) return instance(first);
  return args.length === 1 && finderOfMany.test(written) ? builtin("@Query", instance(first)) : undefined;
}
