import type { StoredChunk } from "@x/search";
import type { Implementation } from "../operation";

type ExportedChunk = Omit<StoredChunk, "text"> & { text?: string };

export const exportChunks: Implementation<{ text: boolean }, AsyncIterable<ExportedChunk>> = {
  run: (context, input) =>
    context.stream(async function* (snapshot) {
      for (const file of await snapshot.files()) {
        for (const { text, ...chunk } of await snapshot.search.chunks(file.path)) {
          yield input.text ? { ...chunk, text } : chunk;
        }
      }
    }),
};
