import { expect, test } from "vitest";
import { cacheHome, configHome, isRenameBlocked, pathKey, relativeInside } from "../src/platform";

test.each([
  ["win32", "C:\\Shop", "c:\\shop\\src\\A.ts", "src/A.ts"],
  ["win32", "C:\\shop", "D:\\shop\\a.ts", undefined],
  ["win32", "C:\\shop", "C:\\shop2\\a.ts", undefined],
  ["linux", "/shop", "/Shop/a.ts", undefined],
  ["linux", "/shop", "/shop/..a/b\\c.ts", "..a/b\\c.ts"],
])("on %s, the path from %s to %s is %s", (platform, root, path, expected) => {
  expect(relativeInside(root, path, platform)).toBe(expected);
});

test.each([
  ["linux", false, false],
  ["darwin", true, true],
  ["win32", true, false],
])("%s ignores case: %s, and the Unicode form: %s", (platform, ignoresCase, ignoresForm) => {
  const namesSameFile = (other) => pathKey("caf\u00e9", platform) === pathKey(other, platform);
  expect([namesSameFile("CAF\u00c9"), namesSameFile("cafe\u0301")]).toEqual([ignoresCase, ignoresForm]);
});

test.each([
  ["linux", "/h", {}, "/h/.cache", "/h/.config"],
  ["darwin", "/h", {}, "/h/Library/Caches", "/h/Library/Application Support"],
  ["darwin", "/h", { XDG_CACHE_HOME: "/c", XDG_CONFIG_HOME: "/s" }, "/c", "/s"],
  ["win32", "C:\\h", { LOCALAPPDATA: "C:\\local" }, "C:\\local", "C:\\h\\AppData\\Roaming"],
])("%s has its own places for caches and settings", (platform, home, env, cache, config) => {
  expect([cacheHome(platform, env, home), configHome(platform, env, home)]).toEqual([cache, config]);
});

test("only Windows may refuse a rename because the file is open", () => {
  expect(["win32", "darwin", "linux"].filter((platform) => isRenameBlocked("EPERM", platform))).toEqual(["win32"]);
  expect(isRenameBlocked("ENOSPC", "win32")).toBe(false);
});
