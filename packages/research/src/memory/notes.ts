/*
 * A note is a Markdown file in `.cairn-memory/`, which people commit. It ends with pins for the code that it cites
 * (see citations/pin.ts). No state is stored: each time a note is read, its pins are checked against the index. So a
 * note turns stale when its code changes, and is current again on a branch where that code is back.
 */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, notify } from "@x/common";
import { replaceFile } from "@x/files/disk";
import { openPins, type Pins } from "../citations/pin";
import { replacePlaces } from "../citations/places";
import { type MemoryState, type RememberedCitation, statusOf } from "../citations/status";
import { folderIn, hasCheckout, type MemoryOptions, type MemorySnapshot, namesIn, readText } from "./folder";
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

async function checkNote(name: string, { kind, text, created, pins: pinned }: StoredNote, pins: Pins): Promise<Memory> {
  const { state, citations, follow } = await statusOf(pinned, pins);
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
  return checkNote(name, note, pins);
}

/** Every note, stale ones too. One that cannot be read is named in a notice. */
export async function readNotes(options: MemoryOptions, snapshot: MemorySnapshot): Promise<Memory[]> {
  if (!(await hasCheckout(options, snapshot))) return [];
  const folder = folderIn(options.root, notesFolder);
  const stored = namesIn(folder, ".md").flatMap((name) => {
    try {
      return name.toLowerCase() === "readme.md"
        ? []
        : [{ name, note: parseNote(readText(join(folder, name), { maxBytes })) }];
    } catch (error) {
      notify(options, {
        code: "note_skipped",
        message: `Skipped the note ${notesFolder}/${name}: ${messageOf(error)}`,
      });
      return [];
    }
  });
  const pins = openPins(snapshot);
  const notes: Memory[] = [];
  for (const { name, note } of stored) notes.push(await checkNote(name, note, pins));
  return notes;
}

/** Whether there was such a note. */
export function forgetNote(root: string, id: string): boolean {
  const folder = folderIn(root, notesFolder);
  const name = namesIn(folder, ".md").find((known) => [noteIdOf(known), known, `${notesFolder}/${known}`].includes(id));
  if (name) rmSync(join(folder, name), { force: true });
  return name !== undefined;
}
