// Cuts SQL, protobuf and HCL at their top-level statements, and names each, so that a table, an RPC or a resource can
// be found by name. Their statements are regular enough to find without a grammar, once comments are blanked.
import type { LineTable } from "@x/common";
import type { ChunkKind } from "../types";
import { type Definition, type Label, paragraphs, type SourceText, type Span, wholeOrPieces } from "./spans";

interface Format {
  /** Comments, and literals whose contents could be mistaken for statements. */
  opaque: RegExp;
  /** Matches the head of a top-level statement, from the start of its line. */
  head: RegExp;
  /** What a head says. `name` is one of its groups. A statement that only uses its name has `defines: false`. */
  label(groups: Record<string, string | undefined>): { kind: ChunkKind; scope?: string; defines?: boolean };
  /** Matches the names that are defined inside a statement. */
  member?: RegExp;
}

const sqlName = String.raw`(?:"[^"\n]+"|\x60[^\x60\n]+\x60|\[[^\]\n]+\]|[\p{L}\d_$]+)`;
const sqlObject = "table|view|index|function|procedure|trigger|type|domain|sequence|schema|policy";
const sqlModifiers = String.raw`(?:(?!(?:${sqlObject})\s)\S{1,60}\s+){0,6}`;

const sql: Format = {
  opaque: /--.*|\/\*[\s\S]*?(?:\*\/|$)|(\$\w*\$)[\s\S]*?(?:\1|$)|'[^']*'/g,
  head: new RegExp(
    String.raw`^[ \t]*(?<verb>create|alter|drop)\s+${sqlModifiers}(?<object>${sqlObject})\s+` +
      String.raw`(?:(?:concurrently|only|if\s+(?:not\s+)?exists)\s+)*(?!on\s)(?:(?<schema>${sqlName})\.){0,2}(?<name>${sqlName})`,
    "gimud",
  ),
  label({ verb = "", object = "", schema }) {
    const defines = /create/i.test(verb);
    const isRoutine = /function|procedure|trigger/i.test(object);
    const isType = /table|view|type|domain/i.test(object);
    const kind = defines && isRoutine ? "function" : defines && isType ? "type" : "block";
    return { kind, scope: schema && unquoted(schema), defines };
  },
};

const protobuf: Format = {
  opaque: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"/g,
  head: /^(?<object>message|enum|service|extend)\s+(?<name>[\w.]+)/dgm,
  label: ({ object }) => ({ kind: object === "service" ? "class" : "type", defines: object !== "extend" }),
  member: /\b(?:rpc|message|enum)\s+(?<name>\w+)\s*[({]/dg,
};

const hcl: Format = {
  opaque: /^[ \t]*(?:#|\/\/).*|^[ \t]*\/\*[\s\S]*?\*\/|<<-?(\w+)\n[\s\S]*?^[ \t]*\1$/gm,
  // `resource "aws_s3_bucket" "logs" {` is `logs`, in the scope `aws_s3_bucket`.
  head: /^(?<scope>[\w-]+[ \t]+)?(?:(?<type>"[^"\n]+")[ \t]+)?(?<name>"[^"\n]+"|[\w-]+)[ \t]*\{/dgm,
  label: ({ scope, type }) => ({ kind: "block", scope: type ? unquoted(type) : scope?.trim() }),
};

export const statementFormats = { sql, protobuf, terraform: hcl };

const unquoted = (name: string) => name.replace(/^["`[]|["`\]]$/g, "");

/** One span for each named statement, with the comment above it. What follows it stays with it, up to the next one. */
export function cutStatements(source: SourceText, format: Format): { spans: Span[]; definitions: Definition[] } {
  const { lines } = source;
  const code = lines.text.replace(format.opaque, (text) => text.replace(/[^\n]/g, " "));
  const definitionOf = ({ groups, indices }: RegExpExecArray): Definition => ({
    name: unquoted(groups?.name ?? ""),
    offset: indices?.groups?.name?.[0] ?? 0,
  });
  const definitions = format.member ? [...code.matchAll(format.member)].map(definitionOf) : [];
  const starts: { first: number; label: Label }[] = [{ first: 1, label: { kind: "text" } }];
  for (const head of code.matchAll(format.head)) {
    const { kind, scope, defines = true } = format.label(head.groups ?? {});
    const definition = definitionOf(head);
    if (defines) definitions.push(definition);
    const signature = head[0].replace(/\s+/g, " ").replace(/\{$/, "").trim();
    const first = commentStart(lines, code, lines.lineAt(head.index));
    starts.push({ first, label: { kind, symbol: definition.name, ...(scope && { scope }), signature } });
  }
  const spans = starts.flatMap(({ first, label }, at) => {
    const span = { first, last: (starts[at + 1]?.first ?? lines.count + 1) - 1, label };
    return label.symbol ? wholeOrPieces(source, span) : paragraphs(source, span);
  });
  return { spans, definitions };
}

/** The first line of the comment that stands directly above a line, or that line itself. */
function commentStart(lines: LineTable, code: string, line: number): number {
  const isComment = (at: number) => !lines.isBlank(at) && code.slice(lines.start(at), lines.end(at)).trim() === "";
  let first = line;
  while (first > 1 && isComment(first - 1)) first -= 1;
  return first;
}
