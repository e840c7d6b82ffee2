#!/usr/bin/env node
import { messageOf } from '../core/errors';
import { BUILT_IN } from '../training/registry';
import { printAside } from './output';
import { createProgram } from './program';

// What a user's estimator prints must not spoil the JSON on standard output.
if (process.argv.includes('--json')) console.log = console.error;

// A reader such as `head` may leave early. The command still saves its work, and keeps its status.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await createProgram(BUILT_IN).parseAsync();
} catch (error) {
  printAside(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
