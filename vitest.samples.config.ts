import { defineConfig } from 'vitest/config';

// Checks against other people's real files, which are not part of this repository. SAMPLES names their folder.
export default defineConfig({ test: { include: ['test/**/*.samples.ts'], testTimeout: 120_000 } });
