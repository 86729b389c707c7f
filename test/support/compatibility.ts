// Compares two records of the public surface (see signatures.ts), and lists what the later one breaks.
//
// Types are compared by their structure, so an inner type may be renamed. A type may gain optional fields, optional
// parameters and union members, and an object that Cairn returns may gain methods. Any other change is a break.
import ts from "typescript";

/** The record is TypeScript but for call signatures in objects, and for symbol keys, whose numbers vary. */
function parseType(text) {
  const source = text.replace(/__@(\w+)@\d+/g, "$1").replace(/^( +)(?=\()/gm, "$1call: ");
  const file = ts.createSourceFile("type.ts", `type T = ${source}`, ts.ScriptTarget.Latest, true);
  if (file.parseDiagnostics.length > 0) throw new Error(`The surface's record has a type that cannot be read: ${text}`);
  return file.statements[0].type;
}

/** `exported` maps "package name" to a type. `types` maps a name to a list, since inner types can share a name. */
function parseRecord(text) {
  const exported = new Map();
  const types = new Map();
  let section = "";
  for (const entry of text.trim().split(/\n+(?=[#\w])/)) {
    const heading = /^# (\S+)(?: \((.*)\))?/.exec(entry);
    if (heading) {
      section = heading[1];
      for (const path of heading[2]?.split(" ") ?? []) exported.set(`${section} ${path}`, parseType("unknown"));
    } else if (section === "Types") {
      const [, name, type] = /^(\w+) = (.*)/s.exec(entry);
      types.set(name, [...(types.get(name) ?? []), parseType(type)]);
    } else {
      const [, name, type] = /^type (\w+)$/.exec(entry) ?? /^(\w+): (.*)/s.exec(entry);
      exported.set(`${section} ${name}`, parseType(type ?? name));
    }
  }
  return { exported, types };
}

/** What a type may stand for: the members of a union, the definitions of a name, or else the type itself. */
function alternatives(type, record, seen = new Set()) {
  if (seen.has(type)) return [];
  seen.add(type);
  const parts = ts.isUnionTypeNode(type) ? type.types : record.types.get(type.typeName?.getText());
  return parts ? parts.flatMap((part) => alternatives(part, record, seen)) : [type];
}

const isAbsence = (type) => /^(undefined|null)$/.test(type.getText());
const oneLine = (type) => type.getText().replace(/\s+/g, " ").slice(0, 80);

/** The breaks between two records of exports, each with the path that leads to it. */
export function brokenExports(releasedText, currentText) {
  const released = parseRecord(releasedText);
  const current = parseRecord(currentText);
  const sound = [];

  /** `isInput` is true where the caller supplies the value, and false where Cairn does. */
  function compare(before, after, path, isInput) {
    const [olds, news] = [alternatives(before, released), alternatives(after, current)];
    if (!isInput && news.some(isAbsence) && !olds.some(isAbsence)) return [`${path} may now be absent`];
    return olds.flatMap((old) => {
      const sameKind = news.filter(({ kind }) => kind === old.kind);
      // Trying a type against every other member of a recursive union is slow, so one that reads the same goes first.
      const twin = sameKind.find((each) => each.getText() === old.getText());
      if (twin && compareOnce(old, twin, path, isInput).length === 0) return [];
      const attempts = sameKind.map((each) => compareOnce(old, each, path, isInput));
      return attempts.sort((a, b) => a.length - b.length)[0] ?? [`${path} lost ${oneLine(old)}`];
    });
  }

  /**
   * A pair counts as sound while it is being compared, since a recursive type meets it again. It stays so if it had no
   * break: comparing such types afresh each time takes exponential time.
   */
  function compareOnce(before, after, path, isInput) {
    if (sound.some((pair) => pair.before === before && pair.after === after && pair.isInput === isInput)) return [];
    const known = sound.length;
    sound.push({ before, after, isInput });
    const breaks = compareStructure(before, after, path, isInput);
    // What was found sound on the way may have relied on this pair.
    if (breaks.length > 0) sound.length = known;
    return breaks;
  }

  function compareStructure(before, after, path, isInput) {
    if (ts.isTypeLiteralNode(before)) {
      const counterpart = (member) => after.members.find(({ name }) => name.getText() === member.name.getText());
      return compareMembers(before.members, after.members, counterpart, path, isInput);
    }
    if (ts.isFunctionTypeNode(before)) {
      const counterpart = (_, at) => after.parameters[at];
      return [
        ...compareMembers(before.parameters, after.parameters, counterpart, path, !isInput),
        ...compare(before.type, after.type, `${path}()`, isInput),
      ];
    }
    const [olds, news] = [before, after].map((type) => type.typeArguments ?? type.elements ?? []);
    const headOf = (type) => (type.elements ? "[]" : (type.typeName ?? type).getText());
    if (headOf(before) !== headOf(after) || olds.length > news.length) return [`${path} lost ${oneLine(before)}`];
    return olds.flatMap((old, at) => compare(old, news[at], path, isInput));
  }

  function compareMembers(olds, news, counterpart, path, isInput) {
    const pathOf = (member) => `${path}.${member.name.getText()}`;
    const kept = olds.map(counterpart);
    const changed = olds.flatMap((old, at) => {
      if (!kept[at]) return [`${pathOf(old)} is gone`];
      if (old.questionToken && !kept[at].questionToken && isInput) return [`${pathOf(old)} is now required`];
      if (!old.questionToken && kept[at].questionToken && !isInput) return [`${pathOf(old)} is now optional`];
      return compare(old.type, kept[at].type, pathOf(old), isInput);
    });
    const mayBeAdded = (member) => member.questionToken || (!isInput && ts.isFunctionTypeNode(member.type));
    const added = news.filter((member) => !kept.includes(member) && !mayBeAdded(member));
    return [...changed, ...added.map((member) => `${pathOf(member)} is new and not optional`)];
  }

  return [...released.exported].flatMap(([name, type]) =>
    current.exported.has(name) ? compare(type, current.exported.get(name), name, false) : [`${name} is gone`],
  );
}

/** The breaks between two records of commands, tools or settings, whose lines are "key" or "key: a | b". */
export function brokenLines(releasedText, currentText) {
  const parse = (text) =>
    new Map(
      text
        .trim()
        .split("\n")
        .map((line) => line.split(": "))
        .map(([key, type = ""]) => [key, type.split(" | ")]),
    );
  const [released, current] = [parse(releasedText), parse(currentText)];
  const membersNow = (key) => current.get(key) ?? current.get(`${key}?`);
  const lost = [...released].filter(([key, members]) => !members.every((each) => membersNow(key)?.includes(each)));
  const isNewlyRequired = ([key, [type]]) =>
    type !== "" && !key.endsWith("?") && !released.has(key) && hasKey(released, key.replace(/[ .][^ .]+$/, ""));
  return [
    ...lost.map(([key]) => `${key} is gone or narrower`),
    ...[...current].filter(isNewlyRequired).map(([key]) => `${key} is new and not optional`),
  ];
}

const hasKey = (record, key) => record.has(key) || record.has(`${key}?`);
