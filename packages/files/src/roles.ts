/**
 * What a file is for. `roleOf` judges by the path alone. `roleOfDocument` refines that for ranking, once
 * `machineOrigin` has read the text: `api/user.pb.go` is "source" to the first and "generated" to the second.
 */
import { BoundedCache, memoize } from "@x/common";

/** Indexes store what these rules decide. Raise this when a rule changes its answer, so that they are rebuilt. */
export const rolesVersion = 1;

export type FileRole = "source" | "test" | "docs" | "example" | "vendored";

const testFolder = /(^|\/)(tests?|__tests__|specs?|testdata|testing|fixtures?|__mocks__|e2e)\//i;
const testName =
  /(^|\/)(test[_-][^/]*|conftest\.py|tests\.py|tests?\.rs|[^/]*[._-](test|tests|spec|unittest)\.\w+|[^/]*[a-z\d](Test|Tests|IT)\.(java|kt|cs|php))$/;
const docsPath = /(^|\/)(docs?|documentation)\/|\.(mdx?|markdown|rst|adoc)$/i;
const examplePath = /(^|\/)(_?examples?|samples?|demos?|bench|benches|benchmarks?)\//i;
const vendoredPath = /(^|\/)(vendor|_vendor|third[_-]?party|node_modules)\//i;
/** Java packages such as `com.example` are folders too, and say nothing about a file's role. */
const packageFolders = /(src\/main\/(java|kotlin)\/).*\//;

/** Sorts and filters ask about one path many times, so the answers are remembered. */
export const roleOf = memoize((fullPath: string): FileRole => {
  const path = fullPath.replace(packageFolders, "$1");
  if (vendoredPath.test(path)) return "vendored";
  if (testFolder.test(path) || testName.test(path)) return "test";
  if (docsPath.test(path)) return "docs";
  return examplePath.test(path) ? "example" : "source";
}, new BoundedCache(30_000));

/** A `declaration` is a header or type stub, and `data` is settings, markup or plain text. */
export type DocumentRole = FileRole | "generated" | "declaration" | "data";

interface JudgedFile {
  path: string;
  /** Whether `machineOrigin` found that a program wrote it. */
  generated?: boolean;
}

const buildOutput = /(^|\/)dist\//;
const declarationName = /\.(h|hh|hpp|hxx|pyi|d\.[cm]?ts)$/;
const dataName = /\.(jsonc?|jsonl|ya?ml|toml|ini|cfg|xml|csv|tsv|txt|html?|svg|po|pot|lock|snap|ac|am|m4|cmake)$/i;
const projectNote = /(^|\/)(README|CHANGE(S|LOG)|Change[Ll]og|NEWS|HISTORY|RELEASE.NOTES|LICEN[CS]E|COPYING|AUTHORS)$/;

export function roleOfDocument({ path, generated }: JudgedFile): DocumentRole {
  if (generated || buildOutput.test(path)) return "generated";
  const role = roleOf(path);
  if (role !== "source") return role;
  if (projectNote.test(path)) return "docs";
  if (declarationName.test(path)) return "declaration";
  return dataName.test(path) ? "data" : "source";
}

/** The role by path, except that generated code counts as vendored: neither is the project's own writing. */
export const roleByAuthorship = ({ path, generated }: JudgedFile): FileRole => (generated ? "vendored" : roleOf(path));

const translation =
  /(^|\/)(locales?|langs?|i18n|l10n|translations?)\/(.*[/.])?[a-z]{2}([-_]\w{2,8})?[/.]|\.(pot?|xlf|xliff|arb)$/i;

/** Whether a file holds the texts of a user interface in one human language. */
export const isTranslation = (path: string): boolean => translation.test(path);

/** READMEs with no extension, decision records and the instruction files of coding agents. */
const guidance =
  /(^|\/)(README|ARCHITECTURE|HACKING|\.cursorrules|\.windsurfrules|\.clinerules)(\.txt)?$|(^|\/)(adrs?|decisions|\.cursor\/rules)\//i;
const history = /(^|\/)(change(log|s)|history|news|release.?notes)[^/]*(\/|$)/i;

/** Whether a file tells people how the project works today. A changelog does not. */
export const isGuide = (path: string): boolean =>
  (roleOf(path) === "docs" || guidance.test(path)) && !history.test(path);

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
