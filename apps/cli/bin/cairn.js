#!/usr/bin/env node
import module from "node:module";

// Node 22 and later can keep compiled code between runs.
module.enableCompileCache?.();
const { main } = await import("../dist/index.js");
await main(process.argv.slice(2));
