import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { summary } from "./test/support/summary.ts";
import projects from "./vitest.workspace.ts";

export default defineConfig({
  test: { projects, reporters: ["default", summary()], maxWorkers: Math.max(2, availableParallelism() - 1) },
});
