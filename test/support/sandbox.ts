import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect } from "vitest";
import { root } from "../../scripts/checkout.mjs";

/** A project small enough to index at once, with something to find for each of the READMEs' examples. */
export const bakery = {
  "settings.py":
    'import json\n\n\ndef read_settings(path):\n    """Reads the settings from a JSON file."""\n    return json.load(open(path))  # TODO: defaults\n',
  "main.py":
    'from settings import read_settings\n\n\ndef main():\n    """The program starts here."""\n    print(read_settings("bakery.json"))\n',
};

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A folder outside the checkout that lasts for a test file, and settings that keep Cairn inside it and offline. */
export function sandbox() {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "cairn-sandbox-")));
  afterAll(() => rmSync(top, { recursive: true, force: true, maxRetries: 5 }));
  return {
    top,
    folder: (files = {}) => writeFiles(mkdtempSync(join(top, "folder-")), files),
    env: {
      PATH: process.env.PATH,
      HOME: top,
      USERPROFILE: top,
      XDG_CONFIG_HOME: join(top, "config"),
      XDG_CACHE_HOME: join(top, "cache"),
      HF_HUB_OFFLINE: "1",
    },
  };
}

export async function run(command, args, options) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** The output of a command that has to succeed. */
export async function output(command, args, options) {
  const { status, stdout, stderr } = await run(command, args, options);
  expect(status, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

const notOurs = /^(node_modules|dist|fixtures|\..*)$/;

/** The checkout's files under `folder` whose names match, relative to its root. */
export const filesUnder = (folder, pattern) =>
  readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !notOurs.test(name))
    .flatMap((entry) => {
      const path = folder === "." ? entry.name : `${folder}/${entry.name}`;
      return entry.isDirectory() ? filesUnder(path, pattern) : pattern.test(entry.name) ? [path] : [];
    });
