/**
 * How to teach the graph a framework. A framework is plain data: what switches it on, and a list of rules. A rule says
 * which calls, annotations or declarations it matches, what they are, and where in them each part is written:
 *
 *     { name: "Express", languages: ["js"], imports: ["express"], rules: [
 *       { is: "router", call: "express Router" },
 *       { is: "mount", call: "use", prefix: 0, child: { from: 0 } },
 *       { is: "route", call: "get post", method: "@name", path: 0, handler: -1 },
 *     ] }
 *
 * Each match becomes a **wire** (`wire.ts`) while its file is read (`read/`). Wires are followed across files when edges
 * are resolved (`resolve/`), through variables, constants, imports, parameters and results.
 *
 * Routes hang in a tree of **routers**, and a route's whole path is the prefixes above it. Many things can be a router:
 *
 * - The result of a call that a `router` rule matches. It hangs under its receiver, as in `api.Group("/v1")`.
 * - A function that is mounted, as in `r.Route("/v1", func(r) {…})`. Its first parameter then stands for it, and so do
 *   the calls inside it whose rule says `on: "@block"`. Outside any function, `@block` is the file.
 * - The bearer of an annotation. A method hangs under its class and the controllers that inherit it, unless it is mounted.
 * - A `route` or `mount` call with no receiver, as in `[path("a/", view)]`. It hangs wherever it, or its list, is mounted.
 *
 * Every tree ends at the framework's `@root`. A `route`, `mount` or `configure` call gives its router back, so chains work.
 * A client with a base URL is a router too.
 *
 * To add a framework, write a file in `frameworks/`, list it in `frameworks/index.ts`, and test it with
 * `test/frameworks/check.ts`. Its language must call `readWiring` with a `WiringSyntax` (`read/syntax.ts`).
 */
import type { EntryKind } from "../../types";

/**
 * Where a part of a wire is written. It may yield several values, as a list does.
 *
 * - A number is a positional argument, counted from the end if it is negative.
 * - A word is a named argument, or that field of an object which is passed as an argument.
 * - `@name` is the name of the call, annotation or declaration, and `@file` is the path of the file, both as text.
 * - `@receiver` is the value before the dot, and `@block` the function or file around the call.
 * - `@bearer` is the declaration that is matched or annotated, or else the one around the call. `@class` is the class
 *   that it is or is in, and `@bearerName` and `@className` are their names as text.
 * - `@heading` is the bearer as it is written up to its body, and `@arguments` the arguments as they are written.
 * - `@module` is what importing the file gives.
 * - `@key` and `@value` are the two sides of the first named argument, as in `get "/a" => "pages#a"`.
 * - `@root` is the router above all others of the framework.
 * - A list gives the first of its choices that is written.
 */
export type Selector =
  | number
  | string
  | readonly Selector[]
  /** Positional arguments, as `slice` takes them. */
  | { from: number; to?: number }
  | { text: string }
  | { all: readonly Selector[] }
  | { join: readonly Selector[] }
  /** Replaces each match of a regular expression. In `with`, `\L` at the start puts the result in lower case. */
  | { replace: string; with: string; of: Selector }
  /** Gives `use` if `if` is written, and if it matches the pattern where there is one. */
  | { if: Selector; matches?: string; use: Selector }
  /** An argument of a value that is itself a call, as the path is in `route(GET("/a"), handler)`. */
  | { argument: number | { from: number }; of: Selector }
  /** What stands before the last dot, as `User` does in `User.objects`. */
  | { ownerOf: Selector }
  /** Fills in each `${key}` or `${key:default}` from the application's `settings`. */
  | { withSettings: Selector }
  /** A part of the `alias` that the matched annotation's own declaration bears. */
  | { aliased: "key" | "method" | "path" }
  /** The file at a path, which may start in any folder around this file. */
  | { file: Selector }
  /** The routers that have this text as their `key`. */
  | { routerNamed: Selector }
  /** A field of an object, or a member of a class or module. Its name may be a selector too. */
  | { member: string | { named: Selector }; of: Selector }
  /** The module that a text names, as an import would find it. */
  | { module: Selector }
  /** The classes that have this name. The nearest are taken. */
  | { classNamed: Selector }
  /** A part of a later call in the same chain, as in `.Methods("GET")`. */
  | { chained: string; select: Selector }
  /** A part of the nearest earlier call in the same chain that has it. */
  | { earlier: string; select: Selector }
  /** A part of another annotation of the bearer. */
  | { annotation: string; select: Selector }
  /** A part of each call of this name in a block around the match, from the outermost, joined with `separator`. */
  | { enclosing: string; select: Selector; separator: string }
  /** The type of one of the bearer's parameters. */
  | { parameterType: number }
  /** A type argument of the call, as in `AddScoped<A, B>()`. */
  | { typeArgument: number };

/** What a rule matches. Lists of names are separated by spaces, and patterns are regular expressions. */
interface Trigger {
  /** Names of functions, methods or constructed classes. `*Router` is any name that ends so. */
  call?: string;
  /** Names of annotations or decorators. `*` is any name. */
  annotation?: string;
  /** Names of fields. It matches an object literal that has one of them, as if that were the only argument of a call. */
  object?: string;
  /** Names of variables or calls. It matches each entry of the table that one is given, with its key and value as arguments. */
  entry?: string;
  /** A pattern for the names of functions, methods, classes and variables. The file itself is named `@file`. A name that is only imported or exported needs the `bearerKind` `alias`. */
  declaration?: string;
  /** A pattern for the file's path. */
  file?: string;
  /** A pattern for the receiver as it is written. It is empty for a plain call. */
  receiver?: string;
  /** A pattern for the heading of the class around the match, which holds its supertypes. */
  inClass?: string;
  /** A pattern for the bearer as it is written up to its body. */
  heading?: string;
  /** A module. The rule does not apply in a file that imports it. */
  unlessImports?: string;
  /** A pattern for the arguments as they are written, joined with commas. */
  argumentText?: string;
  /** A pattern for the kind of the bearer, such as `class`. */
  bearerKind?: string;
  /** The fewest arguments. */
  arguments?: number;
  /** It matches only if this is written, or only if it is not. */
  when?: Selector;
  unless?: Selector;
  /** It counts only if this turns out to mean something in the repository, which other files may decide. */
  requires?: Selector;
  /** It applies once for each positional argument, as if that were the only one. */
  eachArgument?: boolean;
}

interface OnRouter {
  /** The router that it belongs to. By default the receiver, or else the bearer of an annotation or the call itself. */
  on?: Selector;
  middleware?: Selector;
  /** Middleware from above that does not apply here. */
  without?: Selector;
  /**
   * Texts to replace in the whole path, such as `[controller]`. An inner router's value hides an outer one's. A route's
   * own are defaults, and are replaced first, in the order in which they are listed.
   */
  tokens?: Readonly<Record<string, Selector>>;
}

export interface RouterRule extends OnRouter {
  /** `router` makes a new router under `on`. `configure` changes `on` itself, as a class's annotation does. */
  is: "router" | "configure";
  prefix?: Selector;
  /** The paths below that do not get the prefix. */
  except?: Selector;
  /** The method of the routes below that name none. */
  method?: Selector;
  /** The middleware applies only to the paths that start with this one. A `*` at its end is ignored. */
  under?: Selector;
  /** A name for `routerNamed`. It must be a literal. */
  key?: Selector;
  /** What a `run` on this router runs. */
  handler?: Selector;
  /** The class is a controller: it serves the routes that it inherits as well as its own. */
  serves?: boolean;
  /** A pattern of tokens for the routes below that have neither a path nor a prefix. */
  template?: Selector;
}

export interface MountRule extends OnRouter {
  is: "mount";
  child?: Selector;
  /** In place of a child, the parts of a folder's path. All routers in it that nothing else mounts are children. */
  folder?: Selector;
  /** The folders between `folder` and a child's file are added to the prefix, unless the child has its own. */
  addsFolders?: boolean;
  /** It counts only if nothing else mounts the child. */
  isDefault?: boolean;
  prefix?: Selector;
  /** The prefix takes the place of the child's own. */
  replacesPrefix?: boolean;
}

/** One of the routes that a resource stands for. Its handler is the member `action` of the rule's handler. */
export interface ResourceAction {
  action: string;
  method: string;
  path: string;
  /** It acts on one item, so its path follows the rule's `itemPath`. */
  isOnItem?: boolean;
  /** The route's name, in place of the rule's `key`. */
  name?: string;
}

export interface RouteRule extends OnRouter {
  is: "route";
  /** Any text that holds a method's name will do, such as `GetMapping` or `Method.POST`. Anything else means `ANY`. */
  method?: Selector;
  path?: Selector;
  /** By default, the bearer. */
  handler?: Selector;
  /** A pattern for a path that ignores the prefixes above it. What it matches is dropped. */
  absolute?: string;
  /** What stands between the root's prefix and all others, such as a version. A request may leave it out. */
  base?: Selector;
  /** The template for a route with neither a path nor a prefix, where no router above gives one. */
  template?: Selector;
  itemPath?: Selector;
  /** The name by which a `link` asks for the route. Tokens are replaced in it. */
  key?: Selector;
  /** The routes that it expands to, narrowed by `only` and `except`. */
  actions?: readonly ResourceAction[];
  only?: Selector;
  except?: Selector;
  /** Leaves out the actions that the handler lacks. If it has none of them, it is one route as if there were no list. */
  onlyDefined?: boolean;
  /** An object that gives, for each action, the name of the member that serves it. The other actions are left out. */
  renamed?: Selector;
}

/** A call that gives the URL of the route with a name. What stands before a colon in the name is a namespace. */
export interface LinkRule {
  is: "link";
  key: Selector;
}

/** Says more about a function or a class, wherever a route makes it a handler. What a class bears is inherited. */
export interface DescribeRule {
  is: "describe";
  /** By default, the bearer. */
  on?: Selector;
  /** The methods that it answers, if its route names none. */
  method?: Selector;
  /** The actions that a class has from a dependency, although it does not define them. */
  provides?: Selector;
  middleware?: Selector;
  without?: Selector;
  /** The actions of a class to which the middleware applies, or does not. */
  only?: Selector;
  except?: Selector;
}

/** An annotation on the declaration of another, which then stands for it. The `aliased` selector reads these parts. */
export interface AliasRule {
  is: "alias";
  key?: Selector;
  method?: Selector;
  path?: Selector;
}

export interface RequestRule {
  is: "request";
  /** The client, whose prefix is the base URL. By default, the receiver. */
  on?: Selector;
  /** By default, `GET`. */
  method?: Selector;
  url: Selector;
}

export interface ListenRule {
  is: "listen";
  kind: Exclude<EntryKind, "route">;
  /** `send` and `listen` meet when their channel and key agree. A timer or a command needs no channel. */
  channel?: string;
  /** A text, a variable or a type. It also names the entry point. By default, the handler. */
  key?: Selector;
  /** The name of the entry point, where the key does not say enough. */
  title?: Selector;
  /** The emitter, where it must be the sender's too. */
  on?: Selector;
  /** By default, the bearer. */
  handler?: Selector;
}

export interface SendRule {
  is: "send";
  channel: string;
  /** A value of a type also reaches those who listen for its supertypes. */
  key?: Selector;
  /**
   * Makes it the last resort, for a call that no other rule takes for a `send`. Its edge is ambiguous, and has as
   * candidates those who listen for its key in any of these channels.
   */
  mayReach?: readonly string[];
  /** With a `key`, the emitter, which must be the listener's too. With none, a router whose prefix is the key. */
  on?: Selector;
}

/** A call that runs something which it names, as `Job.perform_later` runs `Job.perform`. */
export interface RunRule {
  is: "run";
  handler?: Selector;
  /** In place of a handler, a router that has one. */
  on?: Selector;
}

export type Rule = Trigger &
  (
    | RouterRule
    | MountRule
    | RouteRule
    | DescribeRule
    | AliasRule
    | LinkRule
    | RequestRule
    | ListenRule
    | SendRule
    | RunRule
  );

export interface Framework {
  /** As users know it. It is shown in `via`. */
  name: string;
  /** Languages, or their families. */
  languages: readonly string[];
  /** A pattern for the paths of the only files in which it can be on. */
  files?: string;
  /** It is on in a file that imports one of these modules, or something inside one. */
  imports?: readonly string[];
  /**
   * A pattern for the text of a file that may use it with no import. There a rule holds if a manifest in a folder around
   * the file names it, or if the router is proved to be the framework's. With no `manifest`, the pattern is enough.
   */
  sign?: string;
  /** A pattern for the text of a file that shows its use as surely as an import does. */
  proof?: string;
  /** A pattern for the end of the path of a `.properties` or YAML file of settings. What is left is the folder it governs. */
  settings?: string;
  /** Patterns for a manifest's path, and for its text. */
  manifest?: { file: string; text: string };
  /** A pattern for the name or the written type of a router or client whose origin cannot be traced. */
  routers?: string;
  /** For each match, the first rule of each kind that fits applies. */
  rules: readonly Rule[];
}
