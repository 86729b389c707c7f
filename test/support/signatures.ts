import { join } from "node:path";
import ts from "typescript";
import { root } from "../../scripts/checkout.mjs";

const indent = (text) => text.replaceAll(/^/gm, "  ");
const isOurs = (symbol) =>
  symbol?.declarations?.some((node) => !node.getSourceFile().fileName.includes("/node_modules/")) ?? false;
const isHidden = (symbol) =>
  symbol.name.startsWith("#") ||
  symbol.declarations?.some((node) => ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private);

/** `string & {}`, which libraries write so that editors suggest the literals beside it. */
const isAnyString = (type) => type.isIntersection() && type.types.some(({ flags }) => flags & ts.TypeFlags.String);

function braces(members) {
  const line = `{ ${members.join("; ")} }`;
  return line.length <= 100 && !line.includes("\n") ? line : `{\n${members.map(indent).join("\n")}\n}`;
}

/** Writes types out by their structure. Ours that have a name are written by it, and gathered in `named`. */
function typeWriter(checker) {
  const named = new Map();
  const open = new Set();
  const list = (types) => types.map(write).join(", ");

  function signature(call) {
    const parameters = call.parameters.map((parameter) => {
      const node = parameter.valueDeclaration;
      const mark = node && ts.isParameter(node) && checker.isOptionalParameter(node) ? "?" : "";
      return `${parameter.name.replace(/^__\d+$/, "options")}${mark}: ${write(checker.getTypeOfSymbol(parameter))}`;
    });
    return `(${parameters.join(", ")}) => ${write(call.getReturnType())}`;
  }

  function property(symbol) {
    const type = write(checker.getTypeOfSymbol(symbol));
    const isOptional = symbol.flags & ts.SymbolFlags.Optional;
    // The compiler numbers a symbol key, and the number changes with unrelated code.
    const name = symbol.name.replace(/^__@(\w+)@\d+$/, "$1");
    return isOptional ? `${name}?: ${type.replace(/ \| undefined$/, "")}` : `${name}: ${type}`;
  }

  function structure(type) {
    if (checker.isTupleType(type)) return `[${list(checker.getTypeArguments(type))}]`;
    if (isAnyString(type)) return "string";
    if (type.isUnion()) {
      const members = type.types.some(isAnyString) ? type.types.filter((each) => !each.isStringLiteral()) : type.types;
      return members.map(write).sort().join(" | ").replace("false | true", "boolean");
    }
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return checker.typeToString(type);
    const calls = [...type.getCallSignatures(), ...type.getConstructSignatures()].map(signature);
    const keys = checker.getIndexInfosOfType(type).map((info) => `[${write(info.keyType)}]: ${write(info.type)}`);
    const properties = type.getProperties().filter((symbol) => !isHidden(symbol) && !isInherited(type, symbol));
    const members = [...calls, ...keys, ...properties.map(property).sort()];
    return calls.length === 1 && members.length === 1 ? calls[0] : braces(members);
  }

  /** What a class of ours has from `Error` or the like depends on the version of Node's types. */
  const isInherited = (type, symbol) => type.symbol?.flags & ts.SymbolFlags.Class && !isOurs(symbol);

  function write(type) {
    const { aliasSymbol, aliasTypeArguments, symbol } = type;
    if (aliasSymbol && !aliasTypeArguments) return byName(aliasSymbol, []);
    if (symbol?.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class) && !type.isTypeParameter()) {
      const count = type.target?.typeParameters?.length ?? 0;
      return byName(symbol, count > 0 ? checker.getTypeArguments(type).slice(0, count) : []);
    }
    if (open.has(type)) return "(itself)";
    open.add(type);
    const text = structure(type);
    open.delete(type);
    return text;
  }

  function byName(symbol, typeArguments) {
    if (isOurs(symbol)) named.set(symbol, checker.getDeclaredTypeOfSymbol(symbol));
    return typeArguments.length > 0 ? `${symbol.name}<${list(typeArguments)}>` : symbol.name;
  }

  return { structure, byName, named };
}

/** The exports of each package's front page, then every type of ours that they mention, in a stable order. */
export function describeExports(packages) {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const entries = packages.map(({ folder }) => join(root, folder, "src/index.ts"));
  const program = ts.createProgram(entries, { ...options, incremental: false });
  const checker = program.getTypeChecker();
  const { structure, byName, named } = typeWriter(checker);

  const describeExport = (exported) => {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (symbol.flags & ts.SymbolFlags.Type) byName(symbol, []);
    const isValue = symbol.flags & ts.SymbolFlags.Value;
    return isValue ? `${exported.name}: ${structure(checker.getTypeOfSymbol(symbol))}` : `type ${exported.name}`;
  };
  const pages = packages.map(({ manifest }, at) => {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entries[at])));
    const paths = Object.keys(manifest.exports).join(" ");
    return [`# ${manifest.name} (${paths})`, ...exported.map(describeExport).sort()].join("\n");
  });

  // Writing one type can name more, which a Map's iterator goes on to visit.
  const types = [];
  for (const [symbol, type] of named) types.push(`${symbol.name} = ${structure(type)}`);
  return [...pages, ["# Types", ...types.sort()].join("\n")].join("\n\n");
}
