/**
 * Trains SmolLM2 on examples/copy.mjs with the built command, on a real SkyRL server. Run `npm run build` first.
 *
 *     npx tsx scripts/pretrained/learns.ts [--base-url URL] [--out FOLDER] [gain] [flipped] [peft]
 *
 * `flipped` is also killed and resumed. `peft` reads what `gain` wrote. With --out, a run in that folder goes on.
 * With --base-url, the server must be one that `credit-lab` started, so that its database can be found.
 */
import assert from 'node:assert/strict';
import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { serverOf } from '../../src/cli/tinker/flags';
import { uvWithSkyRl } from '../../src/cli/tinker/skyrl';
import { range } from '../../src/core/math';
import { deriveSeed, Rng } from '../../src/core/rng';
import { ownWorld } from '../../src/envs/own/world';
import type { GroupSpec } from '../../src/rollouts/spec';
import { evaluationSpecs } from '../../src/training/evaluate';
import type { Run } from '../../src/training/run';
import { readRunFile } from '../../src/training/runFile';
import { trainingSpecs } from '../../src/training/specs';
import { adapterOf, MODEL, storedByServer } from './model';

const { values, positionals } = parseArgs({
  options: { 'base-url': { type: 'string' }, out: { type: 'string' } },
  allowPositionals: true,
});
const wants = (part: string): boolean => positionals.length === 0 || positionals.includes(part);
const folder = values.out ?? mkdtempSync(join(tmpdir(), 'credit-lab-'));
const adapter = join(folder, 'adapter');
const fileOf = (name: string): string => join(folder, `${name}.json`);
const runOf = (name: string): Promise<Run> => readRunFile(readFileSync(fileOf(name), 'utf8'));
using server = await serverOf(MODEL, 8, { baseUrl: values['base-url'] });

/** The README's command. */
function start(name: string, ...more: string[]): ChildProcess {
  const path = fileOf(name);
  const args = [
    ...'train --env examples/copy.mjs --reply-tokens 4 --score-cut-replies --set batch.rollouts=4'.split(' '),
    ...['--model', MODEL, '--base-url', server.baseUrl, '--out', path],
    ...(existsSync(path) ? ['--resume', path] : []),
  ];
  return spawn(process.execPath, ['dist/cli/main.js', ...args, ...more], { stdio: 'inherit' });
}

async function train(name: string, ...more: string[]): Promise<Run> {
  assert.deepEqual(await once(start(name, ...more), 'exit'), [0, null]);
  return runOf(name);
}

function gainOf({ history, before, after }: Run): number {
  assert.equal(history.length, 8);
  const rewards = history.map(({ reward }) => reward.toFixed(2)).join(', ');
  console.log(`Training: ${rewards}. Evaluation: ${before!.reward} to ${after!.reward}.`);
  return after!.reward - before!.reward;
}

if (wants('gain')) assert.ok(gainOf(await train('gain', '--adapter', adapter, '--force')) >= 0.3);

/** Kills it at the worst moment: the server has been told to step, and the run file does not know. Gives that step's gradient norm. */
async function killInSecondUpdate(name: string, ...more: string[]): Promise<number> {
  const command = start(name, ...more);
  while (!existsSync(fileOf(name)) && command.exitCode === null) await sleep(100);
  const saver = adapterOf((await runOf(name)).adapter!.state!);
  const step = storedByServer(
    'request_id',
    `request_type = 'OPTIM_STEP' and json_extract(request_data, '$.adam_params.learning_rate') > 0
      and request_id > (select min(request_id) from futures where request_type = 'SAVE_WEIGHTS' and model_id = ?)
      and model_id in (select model_id from futures where ? in (model_id, json_extract(request_data, '$.source_model_id')))`,
    saver,
    saver,
  );
  command.kill('SIGKILL');
  await once(command, 'exit');
  assert.equal((await runOf(name)).adapter!.update, 1);
  const { metrics } = JSON.parse(
    storedByServer('result_data', 'request_id = ? and result_data is not null', step),
  );
  return metrics['skyrl.ai/grad_norm'];
}

if (wants('flipped')) {
  const flipped = ['--estimator', 'scripts/pretrained/flipped.mjs'];
  const lost = await killInSecondUpdate('flipped', ...flipped);
  console.log(`Killed in update 2, whose step the server took, with a gradient norm of ${lost}.`);
  const run = await train('flipped', ...flipped);
  // Had the lost step stayed in the weights, the gradient would be another.
  assert.ok(lost > 0);
  assert.equal(run.history[1].optimisation!.gradientNorm, lost);
  assert.ok(gainOf(run) < 0.1);
}

function numbersOf(specs: GroupSpec[]): string[] {
  const { createTasks } = ownWorld(undefined as never, 1);
  const seeds = specs.flatMap(({ seed, split }) => createTasks(new Rng(deriveSeed(seed, 'tasks')), 1, split));
  return seeds.map((seed) => String(100 + (seed % 900)));
}

if (wants('peft')) {
  const { config, samples } = await runOf('gain');
  const trained = range(config.updates).flatMap((update) => numbersOf(trainingSpecs(config, { update })));
  const played = samples.map(({ group }) => group.rollouts[0].episodes[0].turns[0].observation.slice(-3));
  assert.ok(played.every((number) => trained.includes(number)));
  const evaluated = numbersOf(evaluationSpecs(config));
  const unseen = evaluated.filter((number) => !trained.includes(number));
  console.log(`${unseen.length} of the ${evaluated.length} evaluation numbers were never trained on.`);
  // SkyRL's packages include PEFT.
  const [uv, ...args] = uvWithSkyRl();
  execFileSync(uv, [...args, 'scripts/pretrained/check_peft.py', adapter, ...unseen], { stdio: 'inherit' });
}
