import { beforeAll, expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { deriveSeed, Rng } from '../../src/core/rng';
import { turnsOf } from '../../src/core/rollout';
import { forkRun } from '../../src/experiments/truth/forkRun';
import { truthOf, usualRequests } from '../../src/experiments/truth/runTruth';
import { limitOptions } from '../../src/policies/llm/limits';
import { DEFAULT_PROMPTS } from '../../src/policies/llm/prompts';
import { startBackend } from '../../src/training/backend';
import { defaultConfig } from '../../src/training/config/schema';
import { playRemote } from '../../src/training/players/llm';
import { BUILT_IN, extended } from '../../src/training/registry';
import { startServer } from './scriptedServer';

beforeAll(() => startBackend('cpu'));

/** Seven turns. `pays` is given the task's seed and the replies, and `tell` words a turn. */
function corridor(
  pays,
  { tell = (turn) => `Room ${turn + 1}.`, rules = 'Go left or right.', rooms = 7 } = {},
) {
  const world = {
    stepLimit: 7,
    createTasks: (rng) => [rng.integer(0, 1e6)],
    start(seed) {
      const said = [];
      const step = (reply) =>
        said.push(reply) < rooms ? { reward: 0 } : { reward: pays(seed, said), stop: 'failure' };
      return { observe: () => said.length, step, board: () => seed };
    },
    text: {
      rules: () => rules,
      observation: tell,
      parse: (reply) => reply,
      closing: () => 'Out.',
    },
  };
  const environment = { title: 'Corridor', options: z.strictObject({}), load: async () => world };
  return extended(BUILT_IN, { environments: { corridor: environment } });
}
const oneTurnMatters = (seed, said) => Number(said[seed % 7] === 'left');

async function played(registry, groups) {
  const rng = new Rng(1);
  const server = await startServer(() => rng.pick(['left', 'right']));
  onTestFinished(server.close);
  const policy = { provider: 'openai-compatible', baseUrl: server.url, model: 'scripted', key: '' };
  const jobOf = (limits = {}) => ({
    policy,
    prompts: DEFAULT_PROMPTS,
    limits: limitOptions.parse({ concurrency: 1, maxTokens: 1e8, ...limits }),
  });
  const { signal } = new AbortController();
  const config = defaultConfig(
    { environment: 'corridor', updates: 1, batch: { groups, rollouts: 4 } },
    registry,
  );
  const { run } = await playRemote({ config, history: [], samples: [] }, jobOf(), signal, {}, registry);
  server.chats.length = 0;
  const fork = (maxRequests, earlier = { forks: {} }, again = registry) =>
    forkRun(run, jobOf({ maxRequests }), earlier, { signal, registry: again });
  return { run, server, fork, jobOf, signal };
}

test('in a corridor where one turn matters, that turn is found, for far fewer requests than 16 forks a turn', async () => {
  const { run, server, fork } = await played(corridor(oneTurnMatters), 3);
  const { forks, spending } = await fork(4000);
  const truths = truthOf(run, forks);
  const losses = truths.filter(({ reward }) => reward === 0);
  expect(losses.length).toBeGreaterThan(3);
  for (const { group, rollout, decisive, credits, contrast } of losses) {
    const record = run.samples[group].group.rollouts[rollout];
    expect([decisive, turnsOf(record)[decisive].action]).toEqual([record.episodes[0].board % 7, 'right']);
    expect([credits[decisive].low < -0.5, credits[decisive].high < 0]).toEqual([true, true]);
    expect([contrast.turns[0].action, contrast.reward]).toEqual(['left', 1]);
  }
  expect([spending.requests, usualRequests(truths)]).toEqual([server.chats.length, 12 * 16 * 28]);
  expect(spending.requests).toBeLessThan(2000);
});

test('where luck alone decides, no turn is named, and the budget is never passed', async () => {
  const { run, server, fork } = await played(
    corridor((seed) => deriveSeed(seed) % 2),
    2,
  );
  const { forks, halt } = await fork(400);
  expect(truthOf(run, forks).filter(({ decisive }) => decisive !== undefined)).toEqual([]);
  expect([server.chats.length, halt]).toEqual([400, expect.stringMatching(/budget of 400/)]);
});

test('forking that is stopped in mid-fork goes on without asking anything twice', async () => {
  const { server, fork } = await played(corridor(oneTurnMatters), 1);
  let forked = { forks: {} };
  for (const budget of [5, 18, 41, 90, 97, 130])
    forked = JSON.parse(JSON.stringify(await fork(budget, forked)));
  const paidFor = Object.values(forked.forks).flatMap(({ point, turns }) => turns.slice(point > 0 ? 1 : 0));
  expect([server.chats.length, paidFor.length]).toEqual([130, 130]);
  expect(Object.values(forked.forks).filter(({ isDone }) => !isDone).length).toBeLessThanOrEqual(1);
});

test.each([
  [
    corridor(oneTurnMatters, { tell: (turn) => `Room ${turn === 2 ? 'x' : turn + 1}.` }),
    /turn 3, the observation was "Room 3." .* "Room x."/,
  ],
  [corridor(oneTurnMatters, { rules: 'Go up.' }), /opening text was "Go left or right." .* "Go up."/],
  [corridor(() => 0, { rooms: 3 }), /turn 4, the game was "still going" .* "over"/],
  [corridor(() => 0.5), /Rollout 1 of group 1: .*turn 7, the reward was "[01]" .* "0.5"/],
])(
  'an environment that replays differently costs no request, and the first difference is shown: %#',
  async (changed, message) => {
    const { server, fork } = await played(corridor(oneTurnMatters), 1);
    await expect(fork(100, undefined, changed)).rejects.toThrow(message);
    expect(server.chats).toEqual([]);
  },
);

test("another model cannot fork this one's run", async () => {
  const { run, jobOf, signal } = await played(corridor(oneTurnMatters), 1);
  const job = { ...jobOf(), policy: { ...jobOf().policy, model: 'other' } };
  await expect(forkRun(run, job, { forks: {} }, { signal })).rejects.toThrow(
    /played by scripted.*other.*cannot fork/,
  );
});
