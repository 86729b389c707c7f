import { messageOf } from "@x/common";
import { checkEmbedder, checkReranker, checkTextModel } from "@x/providers";
import { chunkHoundNotice } from "../../config/chunkhound";
import { PROJECT_FILE } from "../../config/files";
import { type ModelRole, modelSettings } from "../../config/roles";
import { rerankSettings, usesDefaultEmbedder } from "../../config/services";
import type { OperationContext } from "../context";
import type { Implementation } from "../operation";

/** `off` is a choice or a default, `warning` makes answers poorer, and `failed` makes a command fail. */
type Finding = { state: "ok" | "off" | "warning" | "failed"; message: string };

const fromProvider = ({ ok, message }: { ok: boolean; message: string }): Finding => ({
  state: ok ? "ok" : "failed",
  message,
});

async function checkModel(context: OperationContext, role: ModelRole): Promise<Finding> {
  const settings = modelSettings(context.config, role);
  if (settings) return fromProvider(await checkTextModel(settings, context));
  const advice = role === "synthesis" ? "Reports list the evidence alone. Set llm.provider to have them written." : "";
  return { state: "off", message: `None. ${advice}`.trim() };
}

const checks: Record<string, (context: OperationContext) => Promise<Finding> | Finding> = {
  settings({ root, settings: { files } }) {
    const unused = chunkHoundNotice(root);
    return unused ? { state: "warning", message: unused } : { state: "ok", message: files.join(", ") || "Defaults." };
  },
  trust({ trusted, settings: { risky } }) {
    if (trusted) return { state: "ok", message: "This repository is trusted." };
    if (risky.length === 0) return { state: "off", message: "Not trusted, and no setting here needs it." };
    const keys = risky.map(({ key }) => key).join(", ");
    return { state: "warning", message: `${keys} in ${PROJECT_FILE} will apply after \`cairn trust\`.` };
  },
  async index(context) {
    await context.index();
    return { state: "ok", message: `${context.root}, in ${context.config.database?.url ? "PostgreSQL" : ".cairn/"}` };
  },
  async embeddings(context) {
    const { provider, ...settings } = context.config.embedding ?? {};
    if (provider === "none") return { state: "off", message: "Turned off. Search uses keywords alone." };
    const finding = fromProvider(await checkEmbedder({ ...settings, provider }, { signal: context.signal }));
    return finding.state === "failed" && usesDefaultEmbedder(context.config)
      ? { ...finding, state: "warning" }
      : finding;
  },
  async reranker(context) {
    const settings = rerankSettings(context.config);
    return settings ? fromProvider(await checkReranker(settings, context)) : { state: "off", message: "None." };
  },
  "synthesis model": (context) => checkModel(context, "synthesis"),
  "utility model": (context) => checkModel(context, "utility"),
};

export const doctor: Implementation<object, { ok: boolean; checks: (Finding & { name: string })[] }> = {
  async run(context) {
    const findings: (Finding & { name: string })[] = [];
    for (const [name, check] of Object.entries(checks)) {
      context.onEvent?.({ type: "progress", step: `Checking ${name}` });
      try {
        findings.push({ name, ...(await check(context)) });
      } catch (error) {
        findings.push({ name, state: "failed", message: messageOf(error) });
      }
      context.signal?.throwIfAborted();
    }
    return { ok: findings.every(({ state }) => state !== "failed"), checks: findings };
  },
  render: ({ checks }) =>
    checks.map(({ name, state, message }) => `${state.padEnd(8)} ${name.padEnd(16)} ${message}`).join("\n"),
  failed: ({ ok }) => !ok,
};
