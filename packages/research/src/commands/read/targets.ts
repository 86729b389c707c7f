// Sorts what a reader wrote into requests and questions. Agents paste places back as an answer listed them, and write
// names as their language declares them. Each target that is misread costs them a call, so all of that is understood.
import { splitTarget } from "../../answer/reading/code-requests";
import { parseRequest, unquoted } from "../../answer/reading/kinds";
import { isRoute } from "../../answer/reading/route-requests";
import type { Scope } from "../../answer/reading/scope";
import type { ReadRequest } from "../../answer/reading/types";

/** A path may hold spaces, and is no question for that. */
const pathStart = /^(\.{0,2}|[A-Za-z]:)[\\/]/;
/** `src/gone.py: save 3-9` and `Cart.save 3-9` are places, whether or not they exist. */
const place = /^\S+\/\S+\.\w+:|^\S+\s+(lines?\s+)?L?\d+(-\d+)?$/;
const declaration = /^(?:class|const|def|enum|fn|fun|func|function|interface|method|module|struct|trait|type)\s+(\S+)$/;
const arrow = /\s+(?:->|→)\s+/;
/** The kinds whose target is free text. After any other kind's word, three plain words make a sentence. */
const textKinds = ["grep", "text", "search", "routes"];

/** Agents often write a path from the root of the disk, where a request takes it from the root of the project. */
export const fromRoot = (text: string, root: string): string =>
  unquoted(text)
    .replaceAll(`${root}/`, "")
    .replaceAll(`${root}\\`, "")
    .replaceAll(`${root.replaceAll("\\", "/")}/`, "");

/** The requests that a target stands for. It has none if it is a question. */
export function requestsOf(target: string, scope: Scope): ReadRequest[] {
  const read = [{ kind: "read", target }];
  const links = target.split(arrow);
  if (links.length > 1 && !links.some((link) => /\s/.test(link)))
    return links.slice(1).map((link, at) => ({ kind: "path", target: `${links[at]} -> ${link}` }));
  const isInFile = (text: string) => scope.filesNamed(splitTarget(text).file).length > 0;
  const places = target.split(/\s*,\s*/);
  if (places.every(isInFile)) return places.map((each) => ({ kind: "read", target: each }));
  if (isInFile(target) || isRoute(target)) return read;
  if (pathStart.test(target) || scope.filesUnder(target).length > 0) return read;
  const request = parseRequest(target);
  if (request && (textKinds.includes(request.kind) || !/^\p{L}+(\s+\p{L}+){2}/u.test(request.target))) return [request];
  const [, declared] = declaration.exec(target) ?? [];
  if (declared) return [{ kind: "read", target: declared }];
  return place.test(target) || !/\s/.test(target.replace(/\s*,\s*/g, ",")) ? read : [];
}
