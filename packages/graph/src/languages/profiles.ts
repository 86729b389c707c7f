/** The profiles of the built-in languages. Importing this file loads no extractor. */
import { markComments } from "../profile/comments";
import { otherCommentSyntax } from "../profile/other-comments";
import { type LanguageProfile, Registry } from "../profile/profile";
import { cProfile } from "./c/profile";
import { csharpProfile } from "./csharp/profile";
import { goProfile } from "./go/profile";
import { javaProfile } from "./java/profile";
import { javascriptProfile } from "./javascript/profile";
import { kotlinProfile } from "./kotlin/profile";
import { phpProfile } from "./php/profile";
import { pythonProfile } from "./python/profile";
import { rubyProfile } from "./ruby/profile";
import { rustProfile } from "./rust/profile";

export const profiles = new Registry([
  // One line for each language.
  javascriptProfile,
  pythonProfile,
  rubyProfile,
  phpProfile,
  goProfile,
  javaProfile,
  kotlinProfile,
  cProfile,
  rustProfile,
  csharpProfile,
]);

/** The profile of a language, by the chunker's name for it. Undefined for a language that has no graph. */
export const profileOf = (language: string | undefined): LanguageProfile | undefined => profiles.named(language);

/** Says for each line whether it holds only a comment or a doc string. With no language, common marks are assumed. */
export const commentLines = (lines: readonly string[], language?: string): boolean[] =>
  markComments(lines, profileOf(language)?.comments ?? otherCommentSyntax(language));
