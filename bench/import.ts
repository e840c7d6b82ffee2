/**
 * How Inspect copes with large logs, on the production build: `npm run build`, then `npx tsx bench/import.ts [MEGABYTES...]`.
 * It needs DuckDB's `duckdb` on the path, as the yardstick.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { printTable } from '../src/cli/output';
import { range } from '../src/core/math';
import { Rng } from '../src/core/rng';
import { serveFolder } from './inPage';
import { inspectWith } from './logs/command';
import { writeLog } from './logs/generate';
import { inPage } from './logs/page';

function duckDbSeconds(folder: string): number {
  const start = performance.now();
  execFileSync('duckdb', [
    '-c',
    `SELECT step, avg(reward) FROM read_json('${folder}/*.jsonl') GROUP BY step`,
  ]);
  return (performance.now() - start) / 1000;
}

/** No action repeats, so the rule has to look at every turn. */
function redundancySeconds(path: string): number {
  const rng = new Rng(1);
  const turnOf = (): object => ({
    action: range(12)
      .map(() => `word${rng.integer(0, 2000)}`)
      .join(' '),
    reward: rng.next(),
  });
  writeFileSync(
    path,
    range(8)
      .map(
        () =>
          `${JSON.stringify({ format: 'credit-lab-rollout', group: 0, turns: range(3000).map(turnOf) })}\n`,
      )
      .join(''),
  );
  return inspectWith('.', path, '--set', 'truncation.rule=redundancy').seconds;
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [200, 630, 2000];
const scratch = mkdtempSync(join(tmpdir(), 'credit-lab-'));
try {
  const address = await serveFolder('dist/site');
  const results: Record<string, number>[] = [];
  for (const size of sizes) {
    const folder = join(scratch, `${size}`);
    const rollouts = writeLog(folder, size);
    const { seconds, peakBytes } = inspectWith('.', folder);
    results.push({
      Rollouts: rollouts,
      'DuckDB: mean reward by step (s)': duckDbSeconds(folder),
      'Command line: all of it (s)': seconds,
      'Command line: peak memory (MB)': peakBytes / 1e6,
      ...(await inPage(address, folder, rollouts)),
    });
    rmSync(folder, { recursive: true });
  }
  const rows = Object.keys(results[0]).map((name) => [
    name,
    ...results.map((result) => result[name].toFixed(name.endsWith('(s)') ? 1 : 0)),
  ]);
  printTable([['', ...sizes.map((size) => `${size} MB`)], ...rows]);
  console.log(
    `\nThe redundancy rule on 8 rollouts of 3,000 turns: ${redundancySeconds(join(scratch, 'long.jsonl')).toFixed(1)} s`,
  );
} finally {
  rmSync(scratch, { recursive: true });
}
