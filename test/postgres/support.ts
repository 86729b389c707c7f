import { execFile, execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { describe, onTestFinished } from "vitest";

const { CAIRN_TEST_POSTGRES: serverUrl, CAIRN_TEST_POSTGRES_BIN: binaries } = process.env;

export const describeIfSet = (variable) => (name, tests) =>
  process.env[variable] ? describe(name, tests) : describe.skip(`${name} (skipped unless ${variable} is set)`, tests);

/** For tests that use a running server. */
export const describeWithServer = describeIfSet("CAIRN_TEST_POSTGRES");
/** For tests that start and stop servers of their own. */
export const describeWithBinaries = describeIfSet("CAIRN_TEST_POSTGRES_BIN");

export async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

export const uniqueName = () => `test_${randomUUID().slice(0, 8)}`;

/** The address of an empty database, which is dropped after the test. */
export async function freshDatabase() {
  const name = uniqueName();
  await query(serverUrl, `create database ${name}`);
  onTestFinished(async () => void (await query(serverUrl, `drop database ${name} with (force)`)));
  return Object.assign(new URL(serverUrl), { pathname: name }).href;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await promisify(server.close).call(server);
  return port;
}

/** PostgreSQL and PgBouncer refuse to run as root. */
export function unprivileged() {
  const nobody = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return process.getuid?.() === 0 ? { uid: nobody("-u"), gid: nobody("-g") } : {};
}

/** A server of the test's own on loopback: a new one, or a streaming replica of `primary`. */
export async function startCluster(primary = undefined) {
  const [data, port] = [mkdtempSync(join(tmpdir(), "cairn-cluster-")), await freePort()];
  const user = unprivileged();
  if (user.uid) chownSync(data, user.uid, user.gid);
  const run = (tool, ...args) =>
    promisify(execFile)(join(binaries, tool), ["-D", data, ...args], { cwd: data, ...user });
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c hot_standby_feedback=on`;
  const start = () => run("pg_ctl", "start", "--wait", "--log", join(data, "log"), "-o", settings);
  const crash = () => run("pg_ctl", "stop", "--mode", "immediate");
  onTestFinished(async () => {
    await crash().catch(() => {});
    rmSync(data, { recursive: true, force: true });
  });

  if (primary) await run("pg_basebackup", "--dbname", primary.url, "-R", "--checkpoint", "fast", "--no-sync");
  else await run("initdb", "--username", "cairn", "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync");
  await start();
  return { url: `postgres://cairn@127.0.0.1:${port}/postgres`, data, start, crash };
}

export const asRole = (url, username, password = "") => Object.assign(new URL(url), { username, password }).href;
