/** Active Record's finders give a record of the model that they start from, as in `Hen.where(age: 2).first`. */
import type { Term } from "../../facts/model";
import { either, instance, member } from "../../facts/terms";
import type { Ancestor } from "./ancestors";
import { pathOfScope } from "./scopes";

const finders = /^(?:find|find_by\w*|find_or_(?:create|initialize)_by|find_sole_by|first|last|take|sole|create)!?$/;
const queries =
  /^(?:all|where|not|order|reorder|includes|preload|eager_load|joins|limit|offset|lock|unscoped|distinct)$/;

/** Asked of a class, this member is the class itself if that is a model. */
export const modelName = "as model";

export const isModel = (ancestors: readonly Ancestor[]): boolean =>
  ancestors.some(({ scope }) => /^(?:ActiveRecord::Base|ApplicationRecord)$/.test(pathOfScope(scope)));

/** The result of a call, which is a record if the call is a finder on a model. */
export function withRecord(name: string, receiver: Term, result: Term): Term {
  if (!finders.test(name)) return result;
  let start = receiver;
  while (start.op === "call" && queries.test(start.operands[0]?.name ?? "")) {
    start = start.operands[0]?.operands[0] ?? result;
    if (start === result) return result;
  }
  return start.op === "member" || start.op === "classOf" ? either(instance(member(start, modelName)), result) : result;
}
