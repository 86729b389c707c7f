/** What queries must know of languages. It is kept apart from their extractors, which a query never loads. */
const families: Record<string, string> = { typescript: "javascript", tsx: "javascript", cpp: "c" };

/** The files of one family can use each other's symbols. */
export const familyOf = (language = "") => families[language] ?? language;

/** The families that have a graph. */
export const graphFamilies: readonly string[] = ["javascript", "python", "go", "java", "c", "rust"];

/** Whether overloads are signatures of one function, rather than functions of their own. */
export const hasOverloadSignatures = (language?: string) => ["javascript", "python"].includes(familyOf(language));

/** Whether an import names a whole folder. Its edge lands on one file there, which only stands for the others. */
export const importsFolders = (language: string) => language === "go";
