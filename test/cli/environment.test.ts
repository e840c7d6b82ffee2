import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createProgram } from '../../src/cli/program';
import { Rng } from '../../src/core/rng';
import { BUILT_IN } from '../../src/training/registry';
import { startServer } from '../llm/scriptedServer';
import { printedBy, scratchFolder } from './run';

const CORRIDOR = 'examples/corridor.mjs';

/** A folder, a model that answers left or right at random, and the command line in this process. */
async function bench() {
  const [folder, rng] = [scratchFolder(), new Rng(1)];
  const server = await startServer(() => rng.pick(['left', 'right']));
  const asides = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(async () => void (asides.mockRestore(), await server.close()));
  const who = ['--provider', 'vllm', '--model', 'scripted', '--base-url', server.url, '--json'];
  const out = join(folder, 'run.json');
  return {
    server,
    out,
    lab: async (...args) => JSON.parse(await printedBy(createProgram(BUILT_IN), [...args, ...who])),
    said: () => asides.mock.calls.join('\n'),
    saved: () => JSON.parse(readFileSync(out, 'utf8')),
    file(name, code) {
      writeFileSync(join(folder, name), code);
      return join(folder, name);
    },
  };
}

const sized = (groups, rollouts) =>
  ['updates=1', `batch.groups=${groups}`, `batch.rollouts=${rollouts}`].flatMap((one) => ['--set', one]);

test('the corridor is played and forked: a stop at the budget, going on, and the turn that mattered', async () => {
  const { lab, out, saved, server, file } = await bench();
  const played = await lab('rollout', '--env', CORRIDOR, ...sized(1, 3), '--out', out);
  expect(played).toMatchObject({ scored: 3, config: { credit: { estimator: 'grpo' }, sequence: { tasks: 1 } } });
  expect(server.chats).toHaveLength(21);

  await expect(lab('truth', out)).rejects.toThrow('only what you name is run. Add --env');
  const edited = file('other.mjs', readFileSync(CORRIDOR, 'utf8').replace('TURNS = 7', 'TURNS = 6'));
  await expect(lab('truth', out, '--env', edited)).rejects.toThrow(
    'line 2 was "const TURNS = 7;", and is "const TURNS = 6;" now',
  );

  const stopped = await lab('truth', out, '--env', CORRIDOR, '--max-requests', '20');
  expect(stopped).toMatchObject({ requests: 20, halt: expect.stringContaining('budget') });
  const { requests, decisive } = await lab('truth', out, '--env', CORRIDOR, '--max-requests', '500');
  expect(server.chats).toHaveLength(21 + requests);
  const { seed } = saved().samples[0].group.rollouts[0].episodes[0].board;
  expect(new Set(decisive.map(({ turn }) => turn))).toEqual(new Set([seed % 7]));
}, 120_000);
