import * as z from "zod";
import { defineOperation } from "../operation";

export const indexInput = z.strictObject({
  embeddings: z.boolean().default(true).describe("Make vectors, which only search by meaning needs"),
  force: z.boolean().default(false).describe("Read every file again. Vectors and memories are kept"),
  watch: z.boolean().default(false).describe("Keep the index current until stopped"),
});

export const maintenanceOperations = {
  index: defineOperation({
    command: "index",
    summary: "Build or update the index, which every query also does",
    group: "Maintain",
    examples: ["index", "index --no-embeddings", "index --watch"],
    input: indexInput,
    load: async () => (await import("./status")).index,
  }),
  status: defineOperation({
    command: "status",
    summary: "Show what is indexed, what was skipped and why",
    group: "Maintain",
    examples: ["status", "status --all"],
    input: z.strictObject({ all: z.boolean().default(false).describe("List every skipped file and note") }),
    load: async () => (await import("./status")).status,
  }),
  worker: defineOperation({
    command: "worker",
    summary: "Parse and embed for a shared PostgreSQL index until stopped",
    group: "Maintain",
    examples: ["--database postgres://cairn@db.example.com/cairn worker"],
    input: z.strictObject({}),
    load: async () => (await import("./worker")).worker,
  }),
  doctor: defineOperation({
    command: "doctor",
    summary: "Check the settings and each model, and say how to mend them",
    group: "Maintain",
    examples: ["doctor", "doctor --set llm.provider=ollama --set llm.model=qwen3"],
    input: z.strictObject({}),
    load: async () => (await import("./doctor")).doctor,
  }),
  trust: defineOperation({
    command: "trust",
    summary: "Let this repository's settings run programs and use services",
    group: "Maintain",
    examples: ["trust", "trust --revoke"],
    input: z.strictObject({ revoke: z.boolean().default(false).describe("Take the trust back") }),
    load: async () => (await import("./settings")).trust,
  }),
  configShow: defineOperation({
    command: "config show",
    summary: "Show the settings in force, with keys hidden",
    group: "Maintain",
    examples: ["config show"],
    input: z.strictObject({}),
    load: async () => (await import("./settings")).show,
  }),
  configImport: defineOperation({
    command: "config import",
    summary: "Write .cairn.json from .chunkhound.json",
    group: "Maintain",
    examples: ["config import"],
    input: z.strictObject({}),
    load: async () => (await import("./settings")).importChunkHound,
  }),
};
