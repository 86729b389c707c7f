/** Inside a git hook these point at the hook's repository, whichever folder is asked about. */
const locatingVariables = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** The arguments and options that run git on `folder`, taking no lock and starting no program that it names. */
export function gitCall(folder: string, args: readonly string[]) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !locatingVariables.test(name)));
  return {
    args: ["-C", folder, "--no-optional-locks", "-c", "core.fsmonitor=false", ...args],
    // On Windows a program in the working folder would be found first.
    options: { env: { ...env, NoDefaultCurrentDirectoryInExePath: "1" }, windowsHide: true },
  };
}
