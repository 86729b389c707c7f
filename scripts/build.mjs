// Usage: node scripts/build.mjs [--for-packing]
import { build } from "./checkout.mjs";

build({ forPacking: process.argv.includes("--for-packing") });
