#!/usr/bin/env node
import { messageOf } from '../core/errors';
import { BUILT_IN } from '../training/registry';
import { printAside } from './output';
import { createProgram } from './program';

// What a user's estimator prints must not spoil the JSON on standard output.
if (process.argv.includes('--json')) console.log = console.error;

try {
  await createProgram(BUILT_IN).parseAsync();
} catch (error) {
  printAside(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
