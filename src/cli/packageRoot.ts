import { createRequire } from 'node:module';
import { dirname } from 'node:path';

export const packageRoot = (): string =>
  dirname(createRequire(import.meta.url).resolve('credit-lab/package.json'));
