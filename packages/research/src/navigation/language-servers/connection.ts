// A language server's process, and the JSON-RPC connection to it.
import { pathToFileURL } from "node:url";
import { unlessAborted } from "@x/common";
import { startProgram } from "@x/programs/start";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import type { ClientCapabilities, ConfigurationParams, InitializeParams } from "vscode-languageserver-protocol";
import type { Launch } from "./servers";

const EXIT_WAIT_MS = 300;

export interface ServerProcess extends Launch {
  command: readonly [string, ...string[]];
  root: string;
  /** An empty folder to run in, so that nothing is loaded from the repository by way of the working folder. */
  scratch: string;
}

export interface Connection {
  /** Waits until the server is ready. Fails when it stops, or the signal is aborted. */
  request<Result>(method: string, params: object, signal: AbortSignal): Promise<Result | null>;
  notify(method: string, params: object): void;
  readonly hasStopped: boolean;
  close(): Promise<void>;
}

const capabilities: ClientCapabilities = {
  workspace: { configuration: true, workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
  textDocument: { definition: { linkSupport: true }, references: {}, callHierarchy: {} },
  experimental: { serverStatusNotification: true },
};

function start({ command: [program, ...args], root, scratch, ...launch }: ServerProcess) {
  const { child, stop } = startProgram(program, [...args, ...(launch.args ?? [])], {
    root,
    cwd: scratch,
    env: launch.env,
  });
  const { stdin, stdout, stderr } = child;
  let errorOutput = "";
  stderr.on("data", (data) => {
    errorOutput = `${errorOutput}${data}`.slice(-2000);
  });
  const stopped = new Promise<Error>((resolve) => {
    child.on("error", resolve);
    child.on("exit", (code, signal) => {
      // The end of its error output may still be in the pipe.
      setTimeout(() => resolve(new Error(errorOutput.trim().split("\n")[0] || `it exited with ${signal ?? code}`)), 20);
    });
  });
  // A write to a server that has gone fails, and `stopped` already says why.
  const writer = new StreamMessageWriter(stdin);
  const write = writer.write.bind(writer);
  writer.write = (message) => write(message).catch(() => {});
  return { child, stop, stopped, rpc: createMessageConnection(new StreamMessageReader(stdout), writer) };
}

/** Starts a server and initializes it. Requests made meanwhile wait until it is ready. */
export function connect(server: ServerProcess): Connection {
  const { child, stop, stopped, rpc } = start(server);
  const rootUri = pathToFileURL(server.root).href;
  const workspaceFolders = [{ uri: rootUri, name: "root" }];
  rpc.onRequest("workspace/configuration", ({ items }: ConfigurationParams) => items.map(() => null));
  rpc.onRequest("workspace/workspaceFolders", () => workspaceFolders);
  for (const method of ["window/workDoneProgress/create", "client/registerCapability", "client/unregisterCapability"]) {
    rpc.onRequest(method, () => null);
  }
  const isReady = new Promise<void>((resolve) => {
    const { ready } = server;
    if (!ready) return resolve();
    rpc.onNotification(ready.method, (params: Record<string, unknown>) => void (ready.test(params) && resolve()));
  });
  rpc.listen();

  let hasStopped = false;
  const failed = stopped.then((error) => {
    hasStopped = true;
    throw error;
  });
  const { initializationOptions } = server;
  const initializeParams: InitializeParams = {
    processId: process.pid,
    rootUri,
    workspaceFolders,
    capabilities,
    initializationOptions,
  };
  const initialized = rpc.sendRequest("initialize", initializeParams).then(async () => {
    await rpc.sendNotification("initialized", {});
    await rpc.sendNotification("workspace/didChangeConfiguration", { settings: {} });
  });
  for (const outcome of [failed, initialized]) outcome.catch(() => {});

  return {
    get hasStopped() {
      return hasStopped;
    },
    notify: (method, params) => void initialized.then(() => rpc.sendNotification(method, params)).catch(() => {}),
    request<Result>(method: string, params: object, signal: AbortSignal) {
      const answer = initialized.then(() => isReady).then(() => rpc.sendRequest<Result | null>(method, params));
      return unlessAborted(Promise.race([failed, answer]), signal);
    },
    async close() {
      const shutDown = async () => {
        await rpc.sendRequest("shutdown");
        await rpc.sendNotification("exit");
        await stopped;
      };
      await unlessAborted(Promise.race([stopped, shutDown()]), AbortSignal.timeout(EXIT_WAIT_MS)).catch(() => {});
      rpc.dispose();
      stop();
      for (const pipe of child.stdio) pipe?.destroy();
    },
  };
}
