export * from "./abort";
export * from "./collections";
export * from "./errors";
export * from "./events";
export * from "./git";
export * from "./paths";
export * from "./roles";
export * from "./text";
