import { type Advice, CairnError, messageOf, withAdvice } from "@x/common";
import { checkEmbedder, checkReranker, checkTextModel } from "@x/providers";
import { chunkHoundNotice } from "../../config/chunkhound";
import { PROJECT_FILE } from "../../config/files";
import { type ModelRole, modelSettings } from "../../config/roles";
import { rerankSettings, usesDefaultEmbedder } from "../../config/services";
import type { OperationContext } from "../context";
import type { Implementation } from "../operation";

/** `off` is a choice or a default, `warning` makes answers poorer, and `failed` makes a command fail. */
type CheckResult = { state: "ok" | "off" | "warning" | "failed"; message: string; advice?: Advice };

type NamedResult = Omit<CheckResult, "advice"> & { name: string };

const fromProvider = ({ ok, message }: { ok: boolean; message: string }): CheckResult => ({
  state: ok ? "ok" : "failed",
  message,
});

const fromError = (error: unknown): CheckResult => ({
  state: "failed",
  message: messageOf(error),
  advice: error instanceof CairnError ? error.advice : undefined,
});

async function checkModel(context: OperationContext, role: ModelRole): Promise<CheckResult> {
  const settings = modelSettings(context.config, role);
  if (settings) return fromProvider(await checkTextModel({ ...settings, root: context.root }, context));
  const advice = role === "synthesis" ? "Reports list the evidence alone. Set llm.provider to have them written." : "";
  return { state: "off", message: `None. ${advice}`.trim() };
}

const checks: Record<string, (context: OperationContext) => Promise<CheckResult> | CheckResult> = {
  settings({ root, settings: { files } }) {
    const unused = chunkHoundNotice(root);
    return unused ? { ...unused, state: "warning" } : { state: "ok", message: files.join(", ") || "Defaults." };
  },
  trust({ trusted, settings: { risky } }) {
    if (trusted) return { state: "ok", message: "This repository is trusted." };
    if (risky.length === 0) return { state: "off", message: "Not trusted, and no setting here needs it." };
    const keys = risky.map(({ key }) => key).join(", ");
    const advice = { purpose: "apply them", operation: "trust" };
    return { state: "warning", message: `These settings in ${PROJECT_FILE} are ignored: ${keys}.`, advice };
  },
  async index(context) {
    const [problem, ...others] = await (await context.index()).check(context);
    if (problem) {
      const more = others.length > 0 ? `, and ${others.length} more` : "";
      const advice = { purpose: "build it again", operation: "index", option: "force", value: true };
      return { state: "failed", message: `The index is damaged: ${problem}${more}.`, advice };
    }
    return { state: "ok", message: `${context.root}, in ${context.config.database?.url ? "PostgreSQL" : ".cairn/"}` };
  },
  async embeddings(context) {
    const { provider, ...settings } = context.config.embedding ?? {};
    if (provider === "none") return { state: "off", message: "Turned off. Search uses keywords alone." };
    const result = fromProvider(await checkEmbedder({ ...settings, provider }, { signal: context.signal }));
    return result.state === "failed" && usesDefaultEmbedder(context.config) ? { ...result, state: "warning" } : result;
  },
  async reranker(context) {
    const settings = rerankSettings(context.config);
    return settings ? fromProvider(await checkReranker(settings, context)) : { state: "off", message: "None." };
  },
  "synthesis model": (context) => checkModel(context, "synthesis"),
  "utility model": (context) => checkModel(context, "utility"),
};

export const doctor: Implementation<object, { ok: boolean; checks: NamedResult[] }> = {
  async run(context) {
    const results: NamedResult[] = [];
    for (const [name, check] of Object.entries(checks)) {
      context.onEvent?.({ type: "progress", step: `Checking ${name}` });
      const result = await Promise.resolve(context).then(check).catch(fromError);
      // A check that has just failed here is not helped by the advice to run these checks.
      const advice = result.advice?.operation === "doctor" ? undefined : result.advice;
      results.push({ name, state: result.state, message: withAdvice({ ...result, advice }, context.wording) });
      context.signal?.throwIfAborted();
    }
    return { ok: results.every(({ state }) => state !== "failed"), checks: results };
  },
  render: ({ checks }) =>
    checks.map(({ name, state, message }) => `${state.padEnd(8)} ${name.padEnd(16)} ${message}`).join("\n"),
  failed: ({ ok }) => !ok,
};
