import { createProgram } from '../src/cli/program';
import { BUILT_IN, extended } from '../src/training/registry';
import { doors } from './doors';
import { median } from './median';
import { turnTable } from './turnTable';

const registry = extended(BUILT_IN, {
  environments: { doors },
  estimators: { median },
  policies: { [turnTable.name]: turnTable },
});

await createProgram(registry).parseAsync();
