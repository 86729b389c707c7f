import { Space, type Term } from "../../facts/model";
import { fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { apply, builtin, either, instance, local, member, none, unknown } from "../../facts/terms";
import { forTypes, inBlock, passThrough, type Readers, skip } from "../../facts/walker";
import { declareClosure, type GoWalker, valueAt } from "./declarations";

const readOperand = (walker: GoWalker, node: SyntaxNode | undefined): Term =>
  node?.type === "identifier" ? walker.facts.mention(node, Space.data) : walker.read(node);

function readCallee(walker: GoWalker, node: SyntaxNode | undefined): [Term, SyntaxNode | undefined] {
  const { facts } = walker;
  switch (node?.type) {
    case "identifier":
    case "type_identifier":
      return [facts.name(node.text, Space.call), node];
    case "selector_expression":
    case "qualified_type": {
      const name = node.child("field") ?? node.child("name");
      const owner = node.child("package")
        ? facts.name(node.child("package")?.text ?? "", Space.qualifier)
        : readOperand(walker, node.child("operand"));
      return [member(owner, name?.text ?? "", Space.call), name];
    }
    case "generic_type": {
      const [generic, token] = readCallee(walker, node.child("type"));
      return [apply(generic, walker.readAll(partsOf(node.child("type_arguments")))), token];
    }
    case "index_expression": {
      // `f[T](x)` and `handlers[i](x)` look alike. If the operand is a table, the call is through a value anyway.
      walker.read(node.child("index"));
      return readCallee(walker, node.child("operand"));
    }
    default:
      return [local(walker.read(node)), undefined];
  }
}

/** A type that is written where an expression could be. */
function readAsType(walker: GoWalker, node: SyntaxNode | undefined): Term {
  if (node?.type === "parenthesized_expression" || node?.type === "unary_expression")
    return readAsType(walker, firstPart(node));
  const value = walker.read(node);
  return node?.type === "identifier" || node?.type === "selector_expression" ? instance(value) : value;
}

function readCall(walker: GoWalker, node: SyntaxNode): Term {
  const target = node.child("function");
  const args = partsOf(node.child("arguments"));
  const made =
    target?.type === "parenthesized_expression" && target.text.startsWith("(*")
      ? readAsType(walker, target)
      : /^(new|make)$/.test(target?.text ?? "") && readAsType(walker, args.shift());
  const [callee, token] = made && target?.type !== "identifier" ? [unknown, undefined] : readCallee(walker, target);
  const generic = apply(callee, walker.readAll(partsOf(node.child("type_arguments"))));
  const result = walker.facts.call(token, generic, args, walker.read);
  return made || result;
}

function readLiteral(walker: GoWalker, node: SyntaxNode, type: Term = unknown): Term {
  const item = member(type, "@index");
  for (const element of partsOf(node)) {
    const [key, value] =
      element.type === "keyed_element" ? partsOf(element).map(firstPart) : [undefined, firstPart(element)];
    const isName = key?.type === "identifier" && !walker.facts.locals.current(key.text);
    // A key is a field in a struct, and a value in a map.
    if (isName) walker.facts.site("references", key, member(type, key.text));
    if (!isName || node.parent?.child("type")?.type.match(/^(map|array|implicit)/))
      walker.read(key, member(type, "@first"));
    walker.read(value, item);
  }
  return type;
}

function bindAll(walker: GoWalker, names: SyntaxNode | undefined, valueFor: (position: number, count: number) => Term) {
  const parts = partsOf(names);
  for (const [at, name] of parts.entries()) walker.facts.locals.variable(name.text, valueFor(at, parts.length));
}

function readAssignment(walker: GoWalker, node: SyntaxNode): void {
  const [left, right] = [node.child("left"), node.child("right")];
  const nodes = right?.type === "expression_list" ? partsOf(right) : right ? [right] : [];
  const [name, literal] = [firstPart(left), nodes[0]];
  const declares = hasChild(node, ":=");
  if (name?.type === "identifier" && literal?.type === "func_literal" && nodes.length === 1) {
    // `var walk func(); walk = func() {}` is how a closure comes to call itself.
    const isPrepared =
      walker.parsed.text.includes(`var ${name.text} func(`) && walker.facts.locals.block.bindings?.has(name.text);
    if (declares || isPrepared) {
      declareClosure(walker, name, literal);
      return;
    }
  }
  const values = walker.readAll(nodes);
  if (declares) bindAll(walker, left, (at, count) => valueAt(values, nodes, at, count));
  else walker.read(left);
}

function readTypeSwitch(walker: GoWalker, node: SyntaxNode): void {
  const { locals } = walker.facts;
  locals.inBlock(() => {
    walker.read(node.child("initializer"));
    const value = walker.read(node.child("value"));
    for (const clause of partsOf(node).filter(({ type }) => type.endsWith("_case"))) {
      locals.inBlock(() => {
        const types = walker.readAll(fieldsOf(clause, "type"));
        bindAll(walker, node.child("alias"), () => (types.length === 1 && types[0]) || value);
        walker.readAll(partsOf(clause).filter(({ field }) => field !== "type"));
      });
    }
  });
}

export const expressionReaders: Readers<GoWalker> = {
  identifier: ({ facts }, node) => facts.mention(node),
  selector_expression: (walker, node) =>
    walker.facts.mentionMember(readOperand(walker, node.child("operand")), node.child("field")),
  call_expression: readCall,
  type_conversion_expression(walker, node) {
    const type = node.child("type");
    const operand = node.child("operand");
    if (type?.type === "generic_type" && operand) {
      const [callee, token] = readCallee(walker, type);
      return walker.facts.call(token, callee, [operand], walker.read);
    }
    walker.read(operand);
    return walker.read(type);
  },
  type_assertion_expression(walker, node) {
    walker.read(node.child("operand"));
    return walker.read(node.child("type"));
  },
  composite_literal: (walker, node) => walker.read(node.child("body"), walker.read(node.child("type"))),
  literal_value: readLiteral,
  index_expression: (walker, node) => member(walker.readAll(partsOf(node))[0] ?? unknown, "@index"),
  slice_expression: (walker, node) => walker.readAll(partsOf(node))[0],
  binary_expression: (walker, node) => either(...walker.readAll(partsOf(node))),
  unary_expression(walker, node) {
    const operand = walker.read(node.child("operand"));
    return node.child("operator")?.text === "<-" ? member(operand, "@first") : operand;
  },
  ...forTypes("parenthesized_expression variadic_argument", passThrough),
  ...forTypes("short_var_declaration assignment_statement receive_statement", readAssignment),
  range_clause(walker, node) {
    const ranged = walker.read(node.child("right"));
    if (hasChild(node, ":="))
      bindAll(walker, node.child("left"), (at) => member(ranged, at === 0 ? "@first" : "@second"));
  },
  type_switch_statement: readTypeSwitch,
  ...forTypes(
    "block if_statement for_statement expression_switch_statement expression_case default_case communication_case",
    inBlock,
  ),
  ...forTypes("interpreted_string_literal raw_string_literal", () => builtin("string")),
  nil: () => none,
  comment: skip,
};
