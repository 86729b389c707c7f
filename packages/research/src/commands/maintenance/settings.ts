import { existsSync } from "node:fs";
import { join } from "node:path";
import { CairnError } from "@x/common";
import { replaceFile } from "@x/files/disk";
import { CHUNKHOUND_FILE, fromChunkHound } from "../../config/chunkhound";
import { PROJECT_FILE } from "../../config/files";
import { readProjectJson } from "../../config/load";
import { parseConfig } from "../../config/parse";
import { describeSettings, forgetDecision, masked, recordDecision, type Setting, settingsOf } from "../../config/trust";
import type { Implementation } from "../operation";

export const trust: Implementation<{ revoke: boolean }, { root: string; trusted: boolean; settings: Setting[] }> = {
  run({ root, settings: { risky, env } }, { revoke }) {
    if (revoke) forgetDecision(root, env);
    else recordDecision(root, risky, "trusted", env);
    return { root, trusted: !revoke, settings: risky.map(masked) };
  },
  render({ root, trusted, settings }) {
    if (!trusted) return `${root} is no longer trusted.`;
    const granted = `Trusted ${root}. Language servers may now run its build scripts.`;
    if (settings.length === 0) return granted;
    return `${granted}\nThese settings in ${PROJECT_FILE} apply, until any of them changes:\n${describeSettings(settings)}`;
  },
};

export const show: Implementation<object, { files: string[]; trusted: boolean; settings: Setting[] }> = {
  run: ({ settings: { files, trusted, config } }) => ({ files, trusted, settings: settingsOf(config).map(masked) }),
  render: ({ files, trusted, settings }) =>
    [
      `Files: ${files.join(", ") || "none"}`,
      `Trusted: ${trusted ? "yes" : "no"}`,
      settings.length > 0 ? `Settings:\n${describeSettings(settings)}` : "Settings: all at their defaults",
    ].join("\n"),
};

export const importChunkHound: Implementation<object, { file: string; leftOut: string[]; variables: string[] }> = {
  run({ root }) {
    const data = readProjectJson(root, CHUNKHOUND_FILE);
    if (!data) {
      const advice = { purpose: "name its folder", option: "root" };
      throw new CairnError("not_found", `There is no ${CHUNKHOUND_FILE} in ${root}.`, { advice });
    }
    const file = join(root, PROJECT_FILE);
    if (existsSync(file)) {
      throw new CairnError("invalid_input", `${file} already exists. Move it away, or copy the llm block by hand.`);
    }
    const { settings, leftOut, variables } = fromChunkHound(data);
    parseConfig(settings, CHUNKHOUND_FILE);
    replaceFile(file, `${JSON.stringify(settings, null, 2)}\n`);
    return { file, leftOut, variables };
  },
  render: ({ file, leftOut, variables }, _input, wording) =>
    [
      `Wrote ${file}. Read it before you trust it.`,
      leftOut.length > 0 && `Left out, having no counterpart: ${leftOut.join(", ")}.`,
      variables.length > 0 && `Keys were not copied, as the file may be committed. Set ${variables.join(" and ")}.`,
      wording({ purpose: "apply its settings", operation: "trust" }),
      wording({ purpose: "check them", operation: "doctor" }),
    ]
      .filter(Boolean)
      .join("\n"),
};
