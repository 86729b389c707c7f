export * from "./vectors";
