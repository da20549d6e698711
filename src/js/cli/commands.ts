import type { Command } from "commander";

/** Each adds one command. It imports what is slow to load inside its action, so that the others start quickly. */
export const commands: ((program: Command) => void)[] = [];
