#!/usr/bin/env node
// CommonJS, because starting the loader of ES modules would be a fifth of the time that `--help` takes.
require("../dist/index.cjs").main(process.argv.slice(2));
