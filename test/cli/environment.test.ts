import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createProgram } from '../../src/cli/program';
import { Rng } from '../../src/core/rng';
import { BUILT_IN } from '../../src/training/registry';
import { startOpenEnv } from '../envs/openEnvServer';
import { failure, startServer } from '../llm/scriptedServer';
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
  expect(played).toMatchObject({
    scored: 3,
    config: { credit: { estimator: 'grpo' }, sequence: { tasks: 1 } },
  });
  expect(server.chats).toHaveLength(21);

  await expect(lab('truth', out)).rejects.toThrow('only what you name is run. Add --env');
  const edited = file('other.mjs', readFileSync(CORRIDOR, 'utf8').replace('TURNS = 7', 'TURNS = 6'));
  await expect(lab('truth', out, '--env', edited)).rejects.toThrow(
    'line 2 was "const TURNS = 7;", and is "const TURNS = 6;" now',
  );

  const stopped = await lab('truth', out, '--env', CORRIDOR, '--max-requests', '20');
  expect(stopped).toMatchObject({ requests: 20, halt: expect.stringContaining('budget') });
  // --force replaces the table of turns, and never the forks.
  const more = ['--max-requests', '500', '--out', file('turns.jsonl', 'old'), '--force'];
  const { requests, decisive } = await lab('truth', out, '--env', CORRIDOR, ...more);
  expect(server.chats).toHaveLength(21 + requests);
  const { seed } = saved().samples[0].group.rollouts[0].episodes[0].board;
  expect(new Set(decisive.map(({ turn }) => turn))).toEqual(new Set([seed % 7]));
}, 120_000);

test('forks and a resumed run ask as the run did, and forks outlast the scoring of an earlier rollout', async () => {
  const { lab, out, server, file } = await bench();
  server.script = (_, index) => (index === 0 ? failure(400, 'content_filter') : 'left');
  const asked = ['--temperature', '0.3', '--prompts', file('prompts.json', '{"solve":"Be brief. {rules}"}')];
  const played = lab(
    'rollout',
    '--env',
    CORRIDOR,
    ...sized(1, 2),
    ...asked,
    '--concurrency',
    '1',
    '--out',
    out,
  );
  await expect(played).rejects.toThrow('--resume');
  await lab('truth', out, '--env', CORRIDOR, '--max-requests', '5');
  await lab('rollout', '--resume', out, '--env', CORRIDOR);
  const { requests } = await lab('truth', out, '--env', CORRIDOR, '--max-requests', '6');

  expect([requests, server.chats.length]).toEqual([6, 1 + 14 + 6]);
  const ways = server.chats.map(
    ({ body, messages }) => `${body.temperature} ${messages[0].content.slice(0, 9)}`,
  );
  expect(new Set(ways)).toEqual(new Set(['0.3 Be brief.']));
}, 120_000);

test('the frozen forks of version 1 are found, and are not paid for again', async () => {
  const { lab, server, file } = await bench();
  const frozen = (name) => readFileSync(`test/fixtures/v3/${name}`, 'utf8');
  const [run, forks] = [frozen('module.json'), frozen('module.json.forks')];
  const env = file('env.mjs', JSON.parse(run).dataset.content.code);
  const [path, kept] = [file('run.json', run), file('run.json.forks', forks)];
  expect(await lab('truth', path, '--env', env, '--max-requests', '30')).toMatchObject({ requests: 30 });
  expect([server.chats, JSON.parse(readFileSync(kept, 'utf8'))]).toEqual([[], JSON.parse(forks)]);

  for (const [text, message] of [
    [forks.slice(0, -9), 'is damaged'],
    [forks.replace('"version":1', '"version":2'), 'newer version'],
  ]) {
    file('run.json.forks', text);
    await expect(lab('truth', path, '--env', env, '--force')).rejects.toThrow(message);
    expect(readFileSync(kept, 'utf8')).toBe(text);
  }
}, 120_000);

test('a fault leaves its own rollout unscored, and luck from elsewhere than the seed gets no true credit', async () => {
  const { lab, out, saved, server, file } = await bench();
  server.script = (_, index) => (index === 0 ? 'boom' : 'fine');
  const env = file(
    'mine.mjs',
    `export default { turnLimit: 2, start: () => ({ observation: 'Task ' + Math.random(), step(reply) {
      if (reply === 'boom') throw new Error('no such move');
      return { reward: 1, done: true };
    } }) };`,
  );
  await expect(lab('rollout', '--env', env, ...sized(1, 3), '--out', out)).rejects.toThrow(
    'Your environment stopped at line 2: no such move',
  );
  expect(saved().samples[0].group.rollouts.filter(({ unscored }) => unscored)).toHaveLength(1);
  // With no rules there is no system prompt.
  expect(server.chats[0].messages.map(({ role }) => role)).toEqual(['user']);

  await expect(lab('truth', out, '--env', env)).rejects.toThrow(
    /observation was "Task 0\.\d+" when it was recorded/,
  );
  expect(server.chats).toHaveLength(3);
}, 120_000);

test("signals reach T3, SPADER and the user's estimator, in a sequence with notes", async () => {
  const { lab, out, saved, server, said, file } = await bench();
  server.script = ({ messages }) =>
    messages[0].role === 'system' ? 'cellar' : '<note>Try the cellar.</note>';
  const estimator = file(
    'waste.mjs',
    'export default { advantages: ({ rollouts }) => rollouts.map(({ turns }) => turns.map(({ parts }) => parts.waste ?? 7)) };',
  );
  const settings = ['sequence.tasks=2', 'truncation.rule=t3', 'rewards.discovery=1'].flatMap((one) => [
    '--set',
    one,
  ]);
  const flags = [...sized(1, 2), ...settings, '--estimator', estimator, '--out', out];
  const { summary, groups } = await lab('rollout', '--env', 'examples/treasure.mjs', ...flags);

  // A coin, three stalls, and the one turn that a cut leaves. The coin is one of two, so its discovery pays 0.5.
  const task = [0, -0.05, -0.05, -0.05, -0.05];
  expect(groups[0].rollouts[0].advantages).toEqual([...task, 7, ...task].map((one) => expect.closeTo(one)));
  expect(summary).toMatchObject({ reward: expect.closeTo(0.3), truncatedShare: 1 });
  expect(groups[0].rollouts[0].reward).toBeCloseTo(2 * (0.3 + 0.5));
  expect(server.chats.at(-1).messages[0].content).toContain('Try the cellar.');
  expect(saved().config.credit.estimator).toBe('own');
  expect(said()).not.toContain('has given no');
}, 120_000);

test('a preset moves to an OpenEnv server of one session, and its missing signal is named', async () => {
  const { lab, said } = await bench();
  const step = () => ({ observation: { text: 'Done' }, reward: 1, done: true });
  const env = await startOpenEnv((seed) => ({ observation: { text: `Task ${seed}` }, step }));
  onTestFinished(env.close);
  const played = await lab('rollout', 't3-numbers', '--env', env.address, ...sized(1, 4));
  expect(played).toMatchObject({ scored: 4, summary: { reward: 1 } });
  expect(said()).toContain('Your environment has given no `stalled`, so T3 has cut nothing.');
}, 120_000);
