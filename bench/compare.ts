/** The wall time of a small comparison, by the built command as a user would run it. */
import { execFileSync } from 'node:child_process';
import { build } from 'vite';

const FLAGS = ['--vary', 'credit.estimator=grpo,gigpo', '--seeds', '5'];

export async function benchCompare(): Promise<void> {
  await build({ configFile: 'vite.cli.config.ts', logLevel: 'error' });
  console.log('| Probe | Two variants on 5 seeds |\n| --- | --- |');
  for (const probe of ['chores', 'key-door', 'locks', 'dead-tail']) {
    const start = performance.now();
    execFileSync(process.execPath, ['dist/cli/main.js', 'compare', `probe-${probe}`, ...FLAGS], {
      stdio: 'pipe',
    });
    console.log(`| \`probe-${probe}\` | ${((performance.now() - start) / 1000).toFixed(1)} s |`);
  }
}
