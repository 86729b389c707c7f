/** What a file is for, judged by its path. */
export type FileRole = "source" | "test" | "docs" | "example" | "vendored";

const testFolder = /(^|\/)(tests?|__tests__|specs?|testdata|testing|fixtures?|__mocks__|e2e)\//i;
const testName =
  /(^|\/)(test[_-][^/]*|conftest\.py|tests?\.rs|[^/]*[._-](test|tests|spec|unittest)\.\w+|[^/]*[a-z\d](Test|Tests|IT)\.(java|kt|cs|php))$/;
const docsPath = /(^|\/)(docs?|documentation)\/|\.(mdx?|markdown|rst|adoc)$/i;
const examplePath = /(^|\/)(_?examples?|samples?|demos?|bench|benches|benchmarks?)\//i;
const vendoredPath = /(^|\/)(vendor|_vendor|third[_-]?party|node_modules)\//i;
/** Java packages such as `com.example` are folders too, and say nothing about a file's role. */
const packageFolders = /(src\/main\/(java|kotlin)\/).*\//;

export function roleOf(fullPath: string): FileRole {
  const path = fullPath.replace(packageFolders, "$1");
  if (vendoredPath.test(path)) return "vendored";
  if (testFolder.test(path) || testName.test(path)) return "test";
  if (docsPath.test(path)) return "docs";
  return examplePath.test(path) ? "example" : "source";
}
