#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { commands } from "./commands.js";
import { EXIT, EXIT_HELP, fail } from "./exit.js";

const program = new Command("ownface")
  .description("Face recognition that runs wholly on this machine.")
  .version(version)
  .showHelpAfterError("Add --help for usage.")
  .addHelpText("afterAll", EXIT_HELP)
  .exitOverride();
for (const addCommand of commands) addCommand(program);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => error.code === "EPIPE" || fail(error));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
  else fail(error);
}
