import type { TaskOptions } from "@x/common";
import type { Link, Removal } from "../../document/types";
import type { CountTokens } from "../model/budget";
import type { Writer } from "../model/writer";
import type { Facts } from "./facts";
import type { IsFile } from "./parse-inline";

/** What the stages of one synthesis share. */
export interface Job extends TaskOptions {
  question: string;
  links: readonly Link[];
  writer: Writer;
  facts: Facts;
  isFile: IsFile;
  countTokens: CountTokens;
  /** The most tokens of material that one call may hold. */
  capacity: number;
  /** What went wrong in the run, as sentences. Stages add to it. */
  gaps: string[];
  /** What the checks took out. Stages add to it. */
  removed: Removal[];
}
