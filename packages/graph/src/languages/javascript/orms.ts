/** The finders of Sequelize and Mongoose, which return their model. Both libraries call their base `Model`. */
import type { Outline, Space } from "../../facts/model";
import { builtinValue } from "../../resolve/evaluate";
import { findInheritedMember } from "../../resolve/members";
import { mroOf } from "../../resolve/supertypes";
import { instanceOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";

const finderName = /^(find|create$|bulkCreate$|build$|upsert$)/;

/** `User.findOne` where `User` extends `Model`, and `users.findOne` where `users` is a `Model<User>`. */
export function findFinder(world: World, owner: Value, name: string, space: Space, file: Outline): Value | undefined {
  if (!finderName.test(name)) return undefined;
  const ownClass = owner.is === "type" ? instanceOf(owner.declaration) : undefined;
  const base = mroOf(world, ownClass ?? owner).find((type) => type.is === "external" && type.name === "Model");
  const model = base?.is === "external" ? (ownClass ?? base.args[0]) : undefined;
  if (!model || findInheritedMember(world, owner, name, space)) return undefined;
  const finders = builtinValue(world, ownClass ? "@Sequelize" : "@Mongoose", [model], file);
  return findInheritedMember(world, finders, name, space);
}
