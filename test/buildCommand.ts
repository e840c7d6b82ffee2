import { build } from 'vite';

/** Tests start the built command line, which takes a third of the time that its source does. */
export default async function buildCommand() {
  // Old chunks stay, as a running server may still load them.
  await build({ configFile: 'vite.cli.config.ts', build: { emptyOutDir: false } });
}
