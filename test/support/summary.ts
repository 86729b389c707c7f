import { appendFileSync } from "node:fs";
import { relative } from "node:path";
import type { Reporter, TestCase, Vitest } from "vitest/node";

/** A test gives its reason through `skip(condition, reason)`, and a suite in its name. */
function describeSkip(test: TestCase): string {
  const result = test.result();
  const reason = result.state === "skipped" ? result.note : undefined;
  const file = relative(process.cwd(), test.module.moduleId);
  if (reason) return `${file}: ${test.name}: ${reason}`;
  return `${file}: ${test.parent.type === "suite" && test.parent.state() === "skipped" ? test.parent.name : test.name}`;
}

function printList(title: string, lines: string[]): void {
  if (lines.length > 0) console.log([title, ...new Set(lines)].join("\n  "));
}

/** Says what was skipped and why. It adds its counts to `$CAIRN_TEST_TALLY`. */
export function summary(): Reporter {
  let isFiltered = false;
  return {
    onInit(vitest: Vitest) {
      isFiltered = vitest.config.testNamePattern !== undefined;
    },
    onTestRunEnd(modules) {
      const [passed, failed, skipped] = (["passed", "failed", "skipped"] as const).map((state) =>
        modules.flatMap((module) => [...module.children.allTests(state)]),
      );
      // A hook that fails also skips its tests.
      const byChoice = isFiltered ? [] : skipped.filter((test) => test.module.ok());
      printList("Skipped (CONTRIBUTING.md says how to run them):", byChoice.map(describeSkip));
      const { CAIRN_TEST_TALLY: tally } = process.env;
      if (tally) appendFileSync(tally, `${passed.length} ${failed.length} ${skipped.length}\n`);
    },
  };
}
