import type { TraceSyntax } from "../profile/frames";
import { cTraces } from "./c/frames";
import { csharpTraces } from "./csharp/frames";
import { goTraces } from "./go/frames";
import { jvmTraces } from "./java/frames";
import { javascriptTraces } from "./javascript/frames";
import { phpTraces } from "./php/frames";
import { pythonTraces } from "./python/frames";
import { rubyTraces } from "./ruby/frames";
import { rustTraces } from "./rust/frames";

/** How each built-in language prints its stack traces. */
export const traceSyntaxes: readonly TraceSyntax[] = [
  pythonTraces,
  goTraces,
  rustTraces,
  jvmTraces,
  csharpTraces,
  cTraces,
  phpTraces,
  rubyTraces,
  javascriptTraces,
];
