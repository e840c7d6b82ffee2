/**
 * The lab's own share of an update, on a SkyRL server on this computer. It sets CPU time against CPU time, so that other
 * load on the machine cannot flatter it. The Python bridge, with the SDK and the chat template, counts as the lab's.
 * It reads /proc, and so needs Linux.
 *
 *     npx tsx bench/pretrained.ts [--base-url URL] [--updates N]
 */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { MODEL } from '../scripts/pretrained/model';
import { movedToOwn, withEnvironment } from '../src/cli/ownEnvironment';
import { openBridge } from '../src/cli/tinker/bridge';
import { serverOf } from '../src/cli/tinker/flags';
import { sum } from '../src/core/math';
import { adapterOptions } from '../src/policies/tinker/options';
import { Runner } from '../src/rollouts/runner';
import { startBackend } from '../src/training/backend';
import { presetConfig } from '../src/training/presets';
import { PretrainedPolicy } from '../src/training/pretrained/policy';
import { adapterRun, pretrainedConfig } from '../src/training/pretrained/run';
import { trainAdapter } from '../src/training/pretrained/train';
import { BUILT_IN } from '../src/training/registry';
import { writeRunFile } from '../src/training/runFile';

const TARGET = 0.05;
const TICKS_A_SECOND = 100;

function cpuSeconds(ids: (string | number)[]): number {
  // The user's and the system's time, counted from the end of the program's name.
  const ticks = ids.flatMap((id) =>
    readFileSync(`/proc/${id}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13),
  );
  return sum(ticks.map(Number)) / TICKS_A_SECOND;
}

const running = (module: string): string[] =>
  execFileSync('pgrep', ['-f', '--', `-m ${module}`], { encoding: 'utf8' })
    .trim()
    .split('\n');

const { values } = parseArgs({
  options: { 'base-url': { type: 'string' }, updates: { type: 'string', default: '3' } },
});
const options = adapterOptions.parse({ replyTokens: 4, scoreCutReplies: true });
using server = await serverOf(MODEL, options.rank, { baseUrl: values['base-url'] });
await using bridge = await openBridge(server);
await startBackend('wasm');

const { registry, dataset } = await withEnvironment({ env: 'examples/copy.mjs' }, BUILT_IN);
const config = pretrainedConfig(presetConfig(...movedToOwn()), { 'batch.rollouts': 4 });
const start = adapterRun({ config, dataset, history: [], samples: [] }, MODEL, options);
const policy = new PretrainedPolicy(await Runner.load(start, { registry }), start.adapter, bridge.tinker);
await policy.open();

const parts = [[process.pid], running('credit_lab.tinker_bridge'), running('skyrl.tinker')];
let before = parts.map(cpuSeconds);
console.log("| Update | Node, s | Bridge, s | Server, s | The lab's share |\n| - | - | - | - | - |");
for await (const run of trainAdapter(start, policy)) {
  // As --out does.
  writeRunFile(run);
  const now = parts.map(cpuSeconds);
  const [node, python, skyRl] = now.map((seconds, at) => seconds - before[at]);
  const share = (node + python) / (node + python + skyRl);
  const { update } = run.adapter;
  const cells = [
    update,
    ...[node, python, skyRl].map((one) => one.toFixed(2)),
    `${(100 * share).toFixed(1)}%`,
  ];
  console.log(`| ${cells.join(' | ')} |`);
  // The first update also starts the environment's threads, and may wait for JAX to compile.
  if (update > 1 && share >= TARGET) process.exitCode = 1;
  if (update >= Number(values.updates)) break;
  before = now;
}
