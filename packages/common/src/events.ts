/** What Cairn reports while it works: progress on a long step, or something the user should know. */
export type CairnEvent =
  { type: "progress"; step: string; done?: number; total?: number } | { type: "notice"; message: string };

/** The options that every long call takes. */
export interface TaskOptions {
  signal?: AbortSignal;
  onEvent?: (event: CairnEvent) => void;
}
