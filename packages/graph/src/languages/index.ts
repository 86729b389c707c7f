/** The built-in languages. Each is also listed in `profiles.ts`; `resolve/language.ts` says how to write one. */
import { memoize } from "@x/common";
import { Registry } from "../profile/profile";
import type { Language } from "../resolve/language";
import { c } from "./c";
import { csharp } from "./csharp";
import { go } from "./go";
import { java } from "./java";
import { javascript } from "./javascript";
import { kotlin } from "./kotlin";
import { namesOnly } from "./names-only";
import { php } from "./php";
import { python } from "./python";
import { ruby } from "./ruby";
import { rust } from "./rust";

export const languages = new Registry<Language>(
  [
    // One line for each language.
    javascript,
    python,
    ruby,
    php,
    go,
    java,
    kotlin,
    c,
    rust,
    csharp,
  ],
  memoize(namesOnly),
);
