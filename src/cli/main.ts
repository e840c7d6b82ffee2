#!/usr/bin/env node
import { messageOf } from '../core/errors';
import { BUILT_IN } from '../training/registry';
import { createProgram } from './program';

try {
  await createProgram(BUILT_IN).parseAsync();
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
