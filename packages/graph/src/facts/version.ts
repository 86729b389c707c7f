/** Changes whenever the same text would give other facts or other edges. Every file is then prepared again. */
export const factsVersion = 8;
