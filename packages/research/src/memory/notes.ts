import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@x/common";
import { replaceFile } from "@x/files/disk";
import { openPins, type Pins } from "../citations/pin";
import { replacePlaces } from "../citations/places";
import { type MemoryState, type RememberedCitation, standingOf } from "../citations/status";
import { folderIn, hasCheckout, type MemoryContext, type MemorySnapshot, namesIn, readText } from "./folder";
import type { NoteKind } from "./kinds";
import { fileNameOf, formatNote, noteIdOf, parseNote, type StoredNote } from "./note-format";

/** A note or a finding, as it stands against the code. */
export interface Memory {
  id: string;
  kind: NoteKind | "finding";
  /** A note's Markdown, or a finding's question. It is repository text, and untrusted. */
  text: string;
  created?: string;
  state: MemoryState;
  citations: RememberedCitation[];
  /** A note's file, from the root. */
  file?: string;
}

const notesFolder = ".cairn-memory";
const maxBytes = 64 * 1024;

async function assess(name: string, { kind, text, created, pins: pinned }: StoredNote, pins: Pins): Promise<Memory> {
  const { state, citations, follow } = await standingOf(pinned, pins);
  return {
    id: noteIdOf(name),
    kind,
    text: replacePlaces(text, follow),
    created,
    state,
    citations,
    file: `${notesFolder}/${name}`,
  };
}

export function saveNote(root: string, note: StoredNote, pins: Pins): Promise<Memory> {
  const name = fileNameOf(note);
  const path = join(folderIn(root, notesFolder), name);
  if (!existsSync(path)) replaceFile(path, formatNote(note));
  return assess(name, note, pins);
}

/** Every note, stale ones too. One that cannot be read costs a notice. */
export async function readNotes(context: MemoryContext, snapshot: MemorySnapshot): Promise<Memory[]> {
  if (!(await hasCheckout(context, snapshot))) return [];
  const folder = folderIn(context.root, notesFolder);
  const stored = namesIn(folder, ".md").flatMap((name) => {
    try {
      return name === "README.md" ? [] : [{ name, note: parseNote(readText(join(folder, name), { maxBytes })) }];
    } catch (error) {
      context.notice(`Skipped the note ${notesFolder}/${name}: ${messageOf(error)}`);
      return [];
    }
  });
  const pins = openPins(snapshot.search);
  const notes: Memory[] = [];
  for (const { name, note } of stored) notes.push(await assess(name, note, pins));
  return notes;
}

/** Whether there was such a note. */
export function forgetNote(root: string, id: string): boolean {
  const folder = folderIn(root, notesFolder);
  const name = namesIn(folder, ".md").find((known) => [noteIdOf(known), known, `${notesFolder}/${known}`].includes(id));
  if (name) rmSync(join(folder, name), { force: true });
  return name !== undefined;
}
