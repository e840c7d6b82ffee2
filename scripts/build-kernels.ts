/** Compiles `assembly/`. The result is committed, so that building the lab needs no compiler for it. */
import { writeFileSync } from 'node:fs';
import { compile, MODULES } from './kernels';

for (const [entry, file] of Object.entries(MODULES))
  writeFileSync(file, JSON.stringify(await compile(entry)));
