import type { Advice } from "./advice";

/** Something that the user should know, though the work goes on. */
export interface Notice {
  /** What happened, for programs, in snake case: `older_generation`. Later releases add codes and may reword messages. */
  code: string;
  message: string;
  advice?: Advice;
}

/**
 * What Cairn reports while it works: progress on a long step, or something the user should know. `step` and `message`
 * are for people, and may be reworded. A program goes by `code`, such as `indexing`.
 */
export type CairnEvent =
  | { type: "progress"; step: string; code?: string; done?: number; total?: number }
  | { type: "notice"; message: string; code?: string; advice?: Advice };

/** The options that every long call takes. */
export interface TaskOptions {
  signal?: AbortSignal;
  onEvent?: (event: CairnEvent) => void;
}

/** Sends a notice to whoever listens to the task. */
export const notify = ({ onEvent }: TaskOptions, notice: Notice): void => onEvent?.({ type: "notice", ...notice });
