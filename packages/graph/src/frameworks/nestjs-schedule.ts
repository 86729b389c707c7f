import type { Framework } from "../facts/wiring/framework";

export const nestSchedule: Framework = {
  name: "NestJS",
  languages: ["js"],
  imports: ["@nestjs/schedule"],
  rules: [{ is: "listen", kind: "timer", annotation: "Cron Interval Timeout" }],
};
