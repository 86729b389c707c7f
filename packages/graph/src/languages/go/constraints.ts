import { holds } from "@x/chunker/internal";

const systems =
  "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos";
const processors = "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm";
const platformSuffix = new RegExp(
  `(?:_(${systems.replaceAll(" ", "|")}))?(?:_(${processors.replaceAll(" ", "|")}))?(?:_test)?\\.go$`,
);

/** The condition under which a file is built, from its name and its `//go:build` line. */
export function constraintOf(fileName: string, header: string): string {
  const [, system, processor] = platformSuffix.exec(fileName) ?? [];
  const written = /^\/\/go:build (.*)/m.exec(header)?.[1];
  return [system, processor, written && `(${written})`].filter(Boolean).join(" && ");
}

/** The default build is for Linux on amd64, with no tags of the project's own. */
export const isInDefaultBuild = (constraint: string): boolean =>
  holds(constraint, (tag) => /^(linux|unix|amd64|gc|cgo|go1\.\d+)$/.test(tag));

/** Whether a file is built whenever the tags that `chosen` asks for are set. */
export function isBuiltWith(constraint: string, chosen: string): boolean {
  const tags = new Set(chosen.match(/(?<![!\w.])[\w.]+/g));
  return constraint === chosen || holds(constraint, (tag) => tags.has(tag) || tag.startsWith("go1."));
}
