import { chunkFile } from "../src/index";
import { parseFile } from "../src/internal";

/** One line for each chunk: `3-5 method Oven.bake`. */
export async function cuts(path, text, options = {}) {
  const { chunks } = await chunkFile({ path, text, ...options });
  return chunks.map(({ startLine, endLine, kind, scope, symbol }) =>
    `${startLine}-${endLine} ${kind} ${[scope, symbol].filter(Boolean).join(".")}`.trim(),
  );
}

export const descendants = (node) => [node, ...node.children.flatMap(descendants)];

export async function nodesOf(path, text) {
  return descendants((await parseFile({ path, text })).root);
}

/** For each grammar, a file with an import, and a documented `bake(heat)` of at least three lines. */
export const samples = {
  "a.rs":
    "use kiln::fire;\n\nimpl<T> Oven<T> {\n    /// Bakes it. Slowly.\n    #[inline]\n    pub fn bake(heat: u8) -> u8 {\n        fire(heat)\n    }\n}\n",
  "a.py":
    'import kiln.fire as f\n\nclass Oven:\n    @timed\n    def bake(heat):\n        """Bakes it. Slowly."""\n        return f(heat)\n',
  "a.js":
    'const kiln = require("kiln");\n\n/** Bakes it. Slowly. */\n\nOven.prototype.bake = function (heat) {\n  return <b>{heat}</b>;\n};\n',
  "a.ts":
    'import { fire } from "kiln";\n\nexport class Oven {\n  // Bakes it. Slowly.\n  @timed()\n  bake(heat: number) {\n    return <number>fire(heat);\n  }\n}\n',
  "a.tsx":
    'export * from "kiln";\n\n// Bakes it. Slowly.\nexport const bake = (heat: number) => {\n  return <b>{heat}</b>;\n};\n',
  "a.c": '#include "kiln.h"\n\n/* Bakes it. Slowly. */\nstatic char *bake(int heat) {\n  return fire(heat);\n}\n',
  "a.cpp":
    "#include <kiln>\n\n// Bakes it. Slowly.\ntemplate <class T>\nT& Oven<T>::bake(int heat) {\n  return fire(heat);\n}\n",
  "a.go":
    'package a\n\nimport k "kiln"\n\n// Bakes it. Slowly.\nfunc (o *Oven[T]) bake(heat int) {\n\tk.Fire(heat)\n}\n',
  "a.java":
    "import kiln.Fire;\n\nclass Oven {\n  /** Bakes it. Slowly. */\n  @Timed\n  void bake(int heat) {\n    fire(heat);\n  }\n}\n",
  "a.cs":
    "using kiln.Fire;\n\nclass Oven {\n  /// <summary>Bakes it. Slowly.</summary>\n  [Timed]\n  void bake(int heat) {\n    Fire(heat);\n  }\n}\n",
  "a.rb": 'require "kiln"\n\nclass Oven\n  # Bakes it. Slowly.\n  def bake(heat)\n    fire heat\n  end\nend\n',
  "a.php":
    "<?php\nuse kiln\\Fire;\n\nclass Oven {\n  /** Bakes it. Slowly. */\n  public function bake($heat) {\n    fire($heat);\n  }\n}\n",
  "a.kt":
    "import kiln.fire\n\nclass Oven {\n  /** Bakes it. Slowly. */\n  fun bake(heat: Int) {\n    fire(heat)\n  }\n}\n",
  "a.sh": 'source kiln.sh\n\n# Bakes it. Slowly.\nbake() {\n  fire "$1"\n}\n',
  "a.swift":
    "import Kiln\n\nclass Oven {\n  /// Bakes it. Slowly.\n  func bake(heat: Int) {\n    kiln.fire(heat)\n  }\n}\n",
  "a.scala":
    "import kiln.Fire\n\nclass Oven {\n  /** Bakes it. Slowly. */\n  def bake(heat: Int) = {\n    kiln.fire[Int](heat)\n  }\n}\n",
  "a.dart":
    "import 'kiln.dart';\n\nclass Oven {\n  /// Bakes it. Slowly.\n  @override\n  void bake(int heat) {\n    kiln.fire(heat);\n  }\n}\n",
  "a.ex":
    "defmodule Oven do\n  alias Kiln.Fire\n\n  # Bakes it. Slowly.\n  def bake(heat) when heat > 0 do\n    Kiln.fire(heat)\n  end\nend\n",
  "a.lua":
    'local kiln = require("kiln")\n\n-- Bakes it. Slowly.\nfunction Oven:bake(heat)\n  return kiln.fire(heat)\nend\n',
  "a.m":
    '#import "Kiln.h"\n\n@implementation Oven\n// Bakes it. Slowly.\n- (void)bake:(int)heat {\n  [kiln fire:heat];\n}\n@end\n',
  "a.zig":
    'const kiln = @import("kiln");\n\nconst Oven = struct {\n    /// Bakes it. Slowly.\n    pub fn bake(heat: u8) void {\n        kiln.fire(heat);\n    }\n};\n',
};
