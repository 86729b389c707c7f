/** Evaluates `a && (b || !c)`. Malformed text counts as true, since leaving code out is the worse mistake. */
export function holds(condition: string, isSet: (name: string) => boolean): boolean {
  const tokens = condition.slice(0, 1000).match(/[\w.]+|&&|\|\||[!()]/g) ?? [];
  const accept = (token: string) => tokens[0] === token && tokens.shift() !== undefined;
  const readOperand = (): boolean => {
    if (accept("!")) return !readOperand();
    if (!accept("(")) return tokens.length === 0 || isSet(tokens.shift() ?? "");
    const value = readAlternatives();
    accept(")");
    return value;
  };
  const readAlternatives = (): boolean => {
    const alternatives = [[readOperand()]];
    while (tokens[0] === "&&" || tokens[0] === "||") {
      if (tokens.shift() === "||") alternatives.push([]);
      alternatives.at(-1)?.push(readOperand());
    }
    return alternatives.some((operands) => operands.every(Boolean));
  };
  return readAlternatives();
}
