import { defineConfig } from "vitest/config";
import { summary } from "../support/summary.ts";

// These tests need the registry and rebuild every dist/, so they run apart from the rest.
export default defineConfig({
  test: {
    dir: "test/install",
    reporters: ["verbose", summary()],
    maxWorkers: 2,
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
