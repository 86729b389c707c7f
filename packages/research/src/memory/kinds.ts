export const noteKinds = ["pattern", "pitfall", "decision", "learning"] as const;

/** What a note records. */
export type NoteKind = (typeof noteKinds)[number];
