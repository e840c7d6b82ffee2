/** What one large group with logged advantages costs Inspect, in CPU time: npx tsx bench/largeGroup.ts */
import { range } from '../src/core/math';
import { Rng } from '../src/core/rng';
import { Inspector } from '../src/logs/inspect/inspector';
import { openFiles } from '../src/logs/inspect/open';
import { DEFAULT_SCORING } from '../src/logs/inspect/scoring';
import { startBackend } from '../src/training/backend';
import { figure, printTable, times } from './tables';

const [SMALL, LARGE, TARGET] = [2000, 20_000, 12];

/** Nothing explains these advantages, so every method, option and fault is tried. */
async function secondsFor(size: number): Promise<number> {
  const rng = new Rng(size);
  const lines = range(size).map((at) => {
    const reward = Number(rng.chance(0.5));
    const response = `${'so '.repeat(rng.integer(5, 20) + 10 * reward)}it is ${at}.`;
    return `${JSON.stringify({ group: 0, prompt: 'Pick one.', response, reward, advantage: rng.normal() })}\n`;
  });
  const start = process.cpuUsage();
  const inspector = new Inspector(await openFiles([{ path: 'group.jsonl', blob: new Blob(lines) }]));
  const question = { side: DEFAULT_SCORING };
  await inspector.insight(await inspector.scope(question), question);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

await startBackend('wasm');
// The first pass pays for compiling the code.
await secondsFor(SMALL);
const [small, large] = [await secondsFor(SMALL), await secondsFor(LARGE)];
printTable(
  'One large group',
  [`${figure(SMALL)} rollouts`, `${figure(LARGE)} rollouts`, 'Ratio', 'Target'],
  [[figure(small, ' s'), figure(large, ' s'), times(large, small), `at most ${TARGET}×`]],
);
