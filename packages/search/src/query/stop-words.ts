/** Words of grammar. They are indexed, and searched for when a query has no others. */
export const stopWords = new Set(
  `a about an and any are as at be been being between both but by can could did do does doing during each for from
  had has have how i if in into is it its me my of on onto or our over s shall should so some such t than that the
  their them then there these they this those through to under upon us via vs was we were what when where whether
  which while who whom whose why will with within would you your`.split(/\s+/),
);

/** In a question, these say what kind of answer is wanted and nothing about where it is. */
export const framingWords = new Set(
  `work works working happen happens happening explain describe show tell please exactly actually internally
  implemented codebase repository repo project here used am gist gotchas hood overview rationale understand
  walkthrough`.split(/\s+/),
);
