const minifiedName = /[.-]min\.(js|mjs|css)$|\.(js|css)\.map$/;
const lockFile = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lock)$/;
const generatedName = /\.pb\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$|[._](generated|gen)\.\w+$|\.(snap|svg)$/;
const generatedHeader =
  /^\W*(@generated\b|code generated .*do not edit|(this (file|code) (is|was|has been) )?(auto-?|automatically |machine[- ])generated\b|.*\bgenerated\b.*\bdo not (edit|modify))/im;
const headerLength = 600;
const longLine = 1000;

/** Most of the text is in very long lines, and those are dense with statements rather than prose or one literal. */
function isMinified(text: string): boolean {
  let inLongLines = 0;
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    if (end - start > longLine) inLongLines += end - start;
    start = end;
  }
  if (inLongLines < Math.max(4 * longLine, text.length / 2)) return false;
  return (text.match(/[;{},]/g)?.length ?? 0) > text.length / 50;
}

/** `minified` text also stays out of the graph. Other generated code stays in, because people call it. */
export function machineOrigin(path: string, text: string): "minified" | "generated" | undefined {
  if (minifiedName.test(path) || isMinified(text)) return "minified";
  const marked = lockFile.test(path) || generatedName.test(path) || generatedHeader.test(text.slice(0, headerLength));
  return marked ? "generated" : undefined;
}
