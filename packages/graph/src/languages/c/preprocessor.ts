import { Flag, Space } from "../../facts/model";
import { partsOf, type SyntaxNode } from "../../facts/syntax";
import { call, member, moduleNamed, spread, unknown } from "../../facts/terms";
import { forTypes, type Readers, skip } from "../../facts/walker";
import { globalScope } from "./linkage";
import { holdsByDefault } from "./platform";
import type { CWalker } from "./walker";

function readInclude({ facts }: CWalker, node: SyntaxNode): void {
  const path = node.child("path");
  if (!path || !/^["<]/.test(path.text)) return;
  const token = { text: path.text.slice(1, -1), startLine: path.startLine };
  facts.file.bases = [
    ...facts.file.bases,
    facts.site("imports", token, moduleNamed(path.text.slice(0, -1), facts.file)),
  ];
}

const callInMacro = /"(?:\\.|[^"\\])*"|\/\*[\s\S]*?\*\/|(\n)|(\.|->|::|##\s*)?\b([A-Za-z_]\w*)\s*(?=\()/g;
const keyword =
  /^(if|for|while|switch|return|sizeof|defined|typeof|alignof|decltype|do|else|void|int|char|__\w+|_[A-Z]\w+)$/;

/** A macro's body is only text, so its calls are found by their look. */
function readMacroBody({ facts }: CWalker, body: SyntaxNode, parameters: ReadonlySet<string>): void {
  let startLine = body.startLine;
  for (const [matched, lineBreak, prefix, text] of body.text.matchAll(callInMacro)) {
    if (text && !keyword.test(text) && !parameters.has(text) && !prefix?.startsWith("#")) {
      const callee = prefix ? member(unknown, text, Space.call) : facts.name(text, Space.call);
      facts.site("calls", { text, startLine }, call(callee, [spread]));
    }
    startLine += lineBreak ? 1 : matched.split("\n").length - 1;
  }
}

function readDefine(walker: CWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const [name, body, list] = [node.child("name"), node.child("value"), node.child("parameters")];
  // A name with no value is a switch or an include guard.
  if (!name || (!body && !list)) return;
  const macro = facts.declare("macro", name, node, {
    scope: globalScope,
    parent: facts.file,
    flags: Flag.variadic | (walker.ambientFlags & Flag.optional),
    body,
  });
  if (body) facts.inBody(macro, () => readMacroBody(walker, body, new Set(partsOf(list).map(({ text }) => text))));
}

/** Every branch is read. What the default build leaves out is marked, so that the other is preferred. */
function readConditional(walker: CWalker, node: SyntaxNode): void {
  const { ambientFlags } = walker;
  const negation = node.children[0]?.text.endsWith("ndef") ? "!" : "";
  const condition = node.child("condition")?.text ?? `${negation}${node.child("name")?.text}`;
  const isTaken = holdsByDefault(condition);
  for (const part of partsOf(node)) {
    const isAlternative = part.field === "alternative";
    if (part.field === "condition" || part.field === "name" || (condition === "0" && !isAlternative)) continue;
    walker.ambientFlags = ambientFlags | (isTaken === isAlternative ? Flag.optional : 0);
    walker.read(part);
  }
  walker.ambientFlags = ambientFlags;
}

export const preprocessorReaders: Readers<CWalker> = {
  preproc_include: readInclude,
  ...forTypes("preproc_def preproc_function_def", readDefine),
  ...forTypes("preproc_if preproc_ifdef preproc_elif preproc_elifdef", readConditional),
  ...forTypes("preproc_call comment attribute_specifier attribute_declaration ms_declspec_modifier", skip),
};
