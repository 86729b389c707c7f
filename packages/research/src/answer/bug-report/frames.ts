// Reads stack traces out of text. What a frame looks like is data, which lies beside each language in @x/graph.
import type { TraceSyntax } from "@x/graph/internal";

/** A frame as it was printed. It may belong to any program. */
export interface Frame {
  /** With `/` between its parts, and without the folder in which a library is installed. */
  path?: string;
  line?: number;
  /** The function's name, after those of its owners: `["Cart", "total"]`. Empty when it has none. */
  names: string[];
  /** The text of the line, where the trace quotes it. */
  code?: string;
  /** The path led into an installed library or the runtime. */
  isInstalled: boolean;
  /** The path was made from the name of a package, which is never shortened or moved. */
  hasPackage: boolean;
  /** Where it is printed in the text. */
  start: number;
  end: number;
}

interface PrintedFrame extends Frame {
  syntax: TraceSyntax;
  outermostFirst: boolean;
}

function frameOf(match: RegExpExecArray, syntax: TraceSyntax): Frame {
  const { path: written, line, name = "", code, package: folders = "" } = match.groups ?? {};
  const full = written && folders.replaceAll(".", "/") + written.replace(/\\+/g, "/");
  const path = syntax.installed ? full?.replace(syntax.installed, "") : full;
  const plainName = syntax.decoration ? name.replace(syntax.decoration, "") : name;
  return {
    path,
    line: line === undefined ? undefined : Number(line),
    names: plainName.match(/[\p{L}_~][\p{L}\p{N}_]*[?!=]?/gu) ?? [],
    code: code?.trim(),
    isInstalled: path !== full,
    hasPackage: folders !== "",
    start: match.index,
    end: match.index + match[0].length,
  };
}

/** Every frame in the order of the text. Of two that overlap, the one of the earlier format is kept. */
function framesIn(text: string, syntaxes: readonly TraceSyntax[]): PrintedFrame[] {
  const isTaken = new Uint8Array(text.length);
  const frames: PrintedFrame[] = [];
  for (const syntax of syntaxes) {
    for (const { pattern, outermostFirst = false } of syntax.frames) {
      for (const match of text.matchAll(pattern)) {
        const frame = frameOf(match, syntax);
        if (isTaken.subarray(frame.start, frame.end).includes(1)) continue;
        isTaken.fill(1, frame.start, frame.end);
        frames.push({ ...frame, syntax, outermostFirst });
      }
    }
  }
  return frames.sort((a, b) => a.start - b.start);
}

/** The traces of a text, that of the root cause first. In each, the innermost frame comes first. */
export function readTraces(text: string, syntaxes: readonly TraceSyntax[]): Frame[][] {
  const traces: PrintedFrame[][] = [];
  let trace: PrintedFrame[] = [];
  for (const frame of framesIn(text, syntaxes)) {
    const previous = trace.at(-1);
    const { syntax } = frame;
    const isSameLanguage = previous?.syntax === syntax;
    if (!previous || !isSameLanguage || syntax.opening?.test(text.slice(previous.end, frame.end))) {
      trace = [];
      if (isSameLanguage && syntax.causesLast) traces.unshift(trace);
      else traces.push(trace);
    }
    trace.push(frame);
  }
  return traces.map((frames) => (frames[0]?.outermostFirst ? frames.reverse() : frames));
}
