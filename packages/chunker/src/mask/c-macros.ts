// Macros are recognised by shape alone: a capital name, perhaps with arguments, in a place where the language has
// no room for one more name.
import type { Mask } from "./mask";
import { EDGE, type Token, words } from "./tokens";

const TYPES = words("void bool char short int long float double signed unsigned auto");
const TAGS = words("class struct union enum");
const SPECIFIERS = words(
  "static extern inline virtual explicit friend constexpr consteval typedef template namespace using typename mutable thread_local register",
);
const QUALIFIERS = words("const volatile noexcept override final restrict");
const STATEMENTS =
  words(`if else for while do switch case default return goto break continue try catch throw new delete sizeof operator
  public private protected co_return co_await co_yield and or not static_assert decltype requires`);
const KEYWORDS = new Set([...TYPES, ...TAGS, ...SPECIFIERS, ...QUALIFIERS, ...STATEMENTS]);
/** The grammars know these, or they are no macros. */
const BUILT_IN =
  /^(?:NULL|TRUE|FALSE|__(?:attribute|declspec|asm|volatile|typeof|extension|try|except|finally|int\d+|[us]\d+)(?:__)?)$/;
const MAX_LOOKAHEAD = 64;

const isMacro = (text: string) =>
  text.length > 2 && text < "a" && /^(?:_*[A-Z][A-Z\d_]{2,}|__[a-z]\w+|_[A-Z]\w+_)$/.test(text) && !BUILT_IN.test(text);
const isKeyword = (text: string) => KEYWORDS.has(text);
const isName = (text: string) => /^[A-Za-z_]\w*$/.test(text) && !isKeyword(text);
const isPlainName = (text: string) => isName(text) && !isMacro(text);
const endsType = (text: string) => TYPES.has(text) || text === "*" || text === "&" || isPlainName(text);

/** A possible use of a macro: a name with its arguments, and the tokens around it. */
interface MacroUse {
  source: string;
  name: Token;
  last: Token;
  /** The text of a token after the use, from 0. */
  after(distance: number): string;
  /** The text of a token before the use, from 0. Blanked macros are not counted. */
  before(distance: number): string;
  /** If a `)` comes before the use, the text of a token before its `(`. */
  beforeParentheses(distance: number): string;
  endsLine: boolean;
  inFunction: boolean;
}

/** Blanks export and annotation macros, and gives a semicolon to those that stand for a statement. */
export function maskMacros(mask: Mask, source: string, tokens: Token[]): void {
  const at = (index: number) => tokens[index] ?? EDGE;
  const kept: Token[] = [];
  const before = (distance: number) => kept[kept.length - 1 - distance]?.text ?? "";
  let functionEnd = -1;
  for (let index = 0; index < tokens.length; index += 1) {
    const name = at(index);
    const inFunction = index < functionEnd;
    if (name.text === "{" && !inFunction && (before(0) === ")" || QUALIFIERS.has(before(0))) && before(0) !== "final") {
      functionEnd = name.partner;
    }
    const end = at(index + 1).text === "(" ? Math.max(index, at(index + 1).partner) : index;
    const isCandidate = isMacro(name.text);
    if (isCandidate || (inFunction && end > index && isName(name.text))) {
      const use: MacroUse = {
        source,
        name,
        last: at(end),
        after: (distance) => at(end + 1 + distance).text,
        before,
        beforeParentheses: (distance) => at((kept.at(-1)?.partner ?? -1) - 1 - distance).text,
        endsLine: at(end + 1) === EDGE || source.slice(at(end).end, at(end + 1).start).includes("\n"),
        inFunction,
      };
      if (isStatementWithoutSemicolon(use)) {
        mask.write(use.last.end, ";");
        use.last.text = ";";
      } else if (isCandidate && qualifiesIf(use)) {
        mask.blank(name.start, name.end);
        continue;
      } else if (isCandidate && isTemplateParameter(use)) {
        mask.write(name.start, "int".padEnd(use.last.end - name.start));
      } else if (isCandidate && !inFunction && startsStatement(use) && wrapsDeclaration(at, index, end)) {
        mask.blank(name.start, at(index + 1).end);
        mask.blank(use.last.start, use.last.end);
        index += 1;
        continue;
      } else if (isCandidate && SURPLUS_MACRO_SHAPES.some((shape) => shape(use))) {
        mask.blank(name.start, use.last.end);
        index = end;
        continue;
      }
      if (inFunction && end > index) maskTypeArguments(mask, at, index + 1);
    }
    kept.push(name);
  }
}

const startsStatement = ({ before }: MacroUse) => /^[;{}:]?$/.test(before(0));

/** `list_for_each(item, list) {`, or `CHECK(x)` alone on its line. */
function isStatementWithoutSemicolon(use: MacroUse): boolean {
  const { name, last, after, inFunction, endsLine, source } = use;
  if (!inFunction || last === name || !/^[;{}]$/.test(use.before(0)) || !/\s/.test(source.charAt(last.end)))
    return false;
  if (name.text.startsWith("__")) return false;
  // A constructor of a local class looks the same, but its name has capitals and small letters.
  if (after(0) === "{") return /^[a-z\d_]+$|^[A-Z\d_]+$/.test(name.text) && name.text.includes("_");
  return endsLine && /^[A-Z\d_]+$/.test(name.text) && /^[\w}]/.test(after(0));
}

/** `template <typename T, ENABLE_IF(condition)>` */
const isTemplateParameter = ({ before, after, name, last, inFunction }: MacroUse) =>
  !inFunction && last !== name && /^[,<]$/.test(before(0)) && after(0) === ">";

/** `UNUSED(static int bake(int heat)) {` */
function wrapsDeclaration(at: (index: number) => Token, name: number, close: number): boolean {
  const parameters = at(close - 1).partner;
  if (at(close - 1).text !== ")" || parameters < name + 4 || !isPlainName(at(parameters - 1).text)) return false;
  for (let index = name + 2; index < parameters; index += 1) if (!/^[\w*]/.test(at(index).text)) return false;
  return /^[;{]$/.test(at(close + 1).text);
}

/** `if CONSTEXPR (condition)` reads as a call, so only the name may go. */
const qualifiesIf = ({ before }: MacroUse) => before(0) === "if";

/** `struct EXPORT Oven : Heater` */
function isInTypeHead({ before, after }: MacroUse): boolean {
  if (!TAGS.has(before(0)) || !isName(after(0))) return false;
  return (
    /^(?:[{:<]|::|final)$/.test(after(1)) ||
    (isMacro(after(0)) && isName(after(1))) ||
    (before(0) === "class" && after(1) === ";")
  );
}

/** `void bake() LOCKS_REQUIRED(mutex);` */
function followsParameters({ before, beforeParentheses, after, name, last }: MacroUse): boolean {
  if (!/^(?:[;{=:,]|->)$/.test(after(0)) && !QUALIFIERS.has(after(0)) && !isMacro(after(0))) return false;
  if (QUALIFIERS.has(before(0))) return before(1) === ")" || (QUALIFIERS.has(before(1)) && before(2) === ")");
  if (before(0) !== ")") return false;
  const isOperator = [0, 1, 2].some((distance) => beforeParentheses(distance) === "operator");
  const isLoopBody = last !== name && /^[;{}]$/.test(beforeParentheses(1)) && /for_?each/i.test(beforeParentheses(0));
  return isOperator || (isPlainName(beforeParentheses(0)) && !isLoopBody && !beforeParentheses(0).startsWith("__"));
}

/** `int heat GUARDED_BY(mutex);` */
function followsVariable({ before, after }: MacroUse): boolean {
  if (!/^[;=,){]$/.test(after(0))) return false;
  return (
    (before(0) === "]" && before(1) !== "]") ||
    (isPlainName(before(0)) &&
      (endsType(before(1)) ||
        (before(1) === "const" && before(2) === "*") ||
        (before(1) === ">" && before(0).endsWith("_"))))
  );
}

/** `EXPORT int bake();` */
function precedesDeclaration(use: MacroUse): boolean {
  const { before, after, name } = use;
  const canStart =
    startsStatement(use) || /^[>(,\]"]/.test(before(0)) || SPECIFIERS.has(before(0)) || before(0) === "const";
  if (!canStart || before(0) === "namespace") return false;
  if (TYPES.has(after(0)) || TAGS.has(after(0)) || SPECIFIERS.has(after(0)) || after(0) === "~") return true;
  // In `BOOL WINAPI f()` the second name is the surplus one.
  if (isMacro(after(0)) && !name.text.includes("_") && isPlainName(after(1))) return false;
  return declaresAt(after);
}

/** Whether a type and then a name come next. */
function declaresAt(after: MacroUse["after"]): boolean {
  let at = after(0) === "const" ? 1 : 0;
  if (TYPES.has(after(at)) || TAGS.has(after(at))) return true;
  if (!isName(after(at))) return false;
  const type = at;
  for (let angles = 0; at < MAX_LOOKAHEAD; ) {
    at += 1;
    if (after(at) === "<") angles += 1;
    else if (after(at) === ">") angles -= 1;
    else if (after(at) === "::") at += 1;
    else if (angles <= 0 && !/^(?:[*&]|const)$/.test(after(at))) break;
  }
  return (
    after(at) === "operator" ||
    isPlainName(after(at)) ||
    (isMacro(after(type)) && (isKeyword(after(at)) || isMacro(after(at))))
  );
}

/** `int CALLBACK bake()` and `void (CALLBACK *bake)(int)` */
function precedesName({ before, after, name, last }: MacroUse): boolean {
  if (last !== name) return false;
  if (before(0) === "(" && after(0) === "*")
    return after(2) === ")" && after(3) === "(" && !isKeyword(before(1)) !== TYPES.has(before(1));
  return (endsType(before(0)) || isMacro(before(0))) && isPlainName(after(0));
}

/** `BEGIN_NAMESPACE`, on a line of its own. */
function standsAlone(use: MacroUse): boolean {
  const { before, after, endsLine, name, last, inFunction } = use;
  const expandsToListItems = before(0) === "," && isName(after(0)) && (last !== name || isMacro(after(0)));
  if (!endsLine || !(startsStatement(use) || expandsToListItems) || !/^(?:[\w}~[]|$)/.test(after(0))) return false;
  const opensRecord = [before(1), before(2)].some((text) => TAGS.has(text) && text !== "enum") && before(3) !== "enum";
  if (after(0) === "}") return before(0) === "{" ? opensRecord : before(0) !== ":";
  const isReturnType = isPlainName(after(0)) && (last === name ? /^[(;,=[]$/.test(after(1)) : after(1) === "(");
  return !isReturnType || (inFunction && last === name && name.text.includes("_"));
}

const SURPLUS_MACRO_SHAPES = [
  isInTypeHead,
  followsParameters,
  followsVariable,
  precedesDeclaration,
  precedesName,
  standsAlone,
];

/** In `va_arg(list, char *)` or `container_of(p, struct oven, door)`, a type is made to look like a value. */
function maskTypeArguments(mask: Mask, at: (index: number) => Token, open: number): void {
  const isMacroCall = /^[=(,)]$|^return$/.test(at(open - 2).text) || isMacro(at(open - 1).text);
  if (!isMacroCall) return;
  for (let first = open + 1; first < at(open).partner; ) {
    let end = first;
    while (end < at(open).partner && at(end).text !== ",") end = Math.max(end, at(end).partner) + 1;
    const isType =
      at(end - 1).text === "*" || (TAGS.has(at(first).text) && end === first + 2) || TYPES.has(at(end - 1).text);
    if (isType && end > first) {
      let name = end - 1;
      while (name > first && at(name).text === "*") name -= 1;
      mask.blank(at(first).start, at(name).start);
      mask.blank(at(name).end, at(end - 1).end);
      if (isKeyword(at(name).text)) mask.write(at(name).start, "0".padEnd(at(name).text.length));
    }
    first = end + 1;
  }
}
