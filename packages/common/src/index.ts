export * from "./collections";
export * from "./errors";
export * from "./events";
export * from "./roles";
