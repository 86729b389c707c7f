// The slips that a host makes at a package's front door. Chunker, search and graph test theirs beside their source.
import { openIndex } from "@x/indexer";
import { createReranker, createTextModel, fromLanguageModel } from "@x/providers";
import { expect, test } from "vitest";

test.each([
  ["openIndex with a bare path", () => openIndex("."), "invalid_input"],
  ["openIndex with no root", () => openIndex({}), "invalid_input"],
  ["createTextModel with no settings", () => createTextModel(), "invalid_config"],
  ["createReranker with no settings", () => createReranker(), "invalid_config"],
  ["fromLanguageModel with a provider in place of its model", async () => fromLanguageModel(() => {}), "invalid_input"],
])("%s is refused with a code", (_, call, code) => expect(call()).rejects.toMatchObject({ code }));
