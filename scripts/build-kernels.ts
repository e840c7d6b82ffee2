/** Compiles `assembly/`. The result is committed, so that building the lab needs no compiler for it. */
import { writeFileSync } from 'node:fs';
import { compileKernels, KERNELS_FILE } from './kernels';

writeFileSync(KERNELS_FILE, JSON.stringify(await compileKernels()));
