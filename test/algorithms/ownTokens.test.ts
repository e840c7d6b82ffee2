/** A user's estimator that asks for a critic, entropies or log-probabilities, and answers for each token. */
import { beforeAll, expect, test } from 'vitest';
import { assignCredit, creditOf } from '../../src/algorithms/advantages/credit';
import { ownEstimator } from '../../src/algorithms/advantages/methods/own';
import { creditOptions, needsOf } from '../../src/algorithms/advantages/options';
import { tabulate } from '../../src/algorithms/advantages/table';
import { DEFAULT_SCORING } from '../../src/logs/inspect/scoring';
import { scoreAll } from '../../src/logs/inspect/pass';
import { startBackend } from '../../src/training/backend';
import { BUILT_IN } from '../../src/training/registry';
import { TEMPLATES } from '../../src/ui/components/own/templates';
import { sandboxed } from '../../src/workers/sandbox';
import { open } from '../logs/logFiles';
import { near } from '../near';
import { episode, rollout } from './credit';

beforeAll(() => startBackend('wasm'));

const registry = { ...BUILT_IN, estimators: { ...BUILT_IN.estimators, own: ownEstimator(sandboxed) } };
const optionsOf = (code, more = {}) => creditOptions.parse({ estimator: 'own', code, ...more });
const moduleOf = (needs, answer) =>
  `export default { needs: ${needs}, advantages: ({ rollouts }) => rollouts.map(({ turns }) => turns.map((turn) => ${answer})) };`;

async function scored(code, rollouts, more = {}) {
  const group = { id: 'g', rollouts };
  const credit = await assignCredit(tabulate([group]), optionsOf(code, more), registry.estimators);
  return creditOf(group, 0, credit).flat();
}
const tokensOf = (credit) => credit.map(({ byToken }) => byToken);

// Rewards of 2, 1 and 0 have a sample spread of 1, so GRPO gives +1, 0 and −1.
const THREE = [2, 1, 0].map((reward) =>
  rollout({ reward, tokens: 3, entropies: [0, 0.5, 2], logprobs: [1, 0.5, 0.1].map(Math.log) }),
);

test.each([
  // A + min(0.4 H, |A| / 2)
  [
    'Per token: entropy bonus',
    [
      [1, 1.2, 1.5],
      [0, 0, 0],
      [-1, -0.8, -0.5],
    ],
  ],
  // (0.2 π + 0.8) A
  [
    'Per token: advantage reweighting',
    [
      [1, 0.9, 0.82],
      [0, 0, 0],
      [-1, -0.9, -0.82],
    ],
  ],
])('the template "%s" gives %j, and a turn their mean', async (name, expected) => {
  const credit = await scored(TEMPLATES[name], THREE);
  expect(tokensOf(credit)).toEqual(near(expected));
  expect(credit.map(({ advantage }) => advantage)).toEqual(
    near(expected.map(([a, b, c]) => (a + b + c) / 3)),
  );
});

test('whitening is over tokens, whether a turn got one number or several', async () => {
  // The tokens are 1, 5, 3 and 3: a mean of 3 and a variance of 2.
  const code = moduleOf('[]', 'turn.reward ? [1, 5] : 3');
  const [first, second] = await scored(code, [rollout({ reward: 1, tokens: 2 }, { tokens: 2 })], {
    whiten: true,
  });
  expect([first.byToken, second.byToken, second.advantage]).toEqual([
    near([-Math.SQRT2, Math.SQRT2]),
    undefined,
    0,
  ]);
});

test('reweighting gives a token its turn’s weight', async () => {
  const code = moduleOf('[]', '[turn.reward, 3 * turn.reward]');
  const rollouts = [1, -1, -1].map((reward) => rollout({ reward, tokens: 2 }));
  const [{ byToken, terms }] = await scored(code, rollouts, { reweight: true });
  expect(terms.reweighting).toBeGreaterThan(1.1);
  expect(byToken).toEqual(near([terms.reweighting, 3 * terms.reweighting]));
});

test('a turn always has its observation and signals, and the rest only if asked', async () => {
  const turn = { observation: 'wall', signals: { stalled: true }, value: 7, logprobs: [-1], entropies: [1] };
  const answer =
    'turn.observation.length + turn.signals.stalled + (turn.value ?? turn.logprobs ?? turn.entropies ?? 0)';
  expect((await scored(moduleOf('[]', answer), [rollout(turn)]))[0].advantage).toBe(5);
  expect((await scored(moduleOf("['critic']", answer), [rollout(turn)]))[0].advantage).toBe(12);
});

test('its critic learns the reward to come, with the value of what a cut removed', async () => {
  const turns = [
    { reward: 1, value: 0 },
    { reward: 2, value: 0 },
  ];
  const cut = { episodes: [episode(turns, { cut: { turn: 1, reason: '', value: 0.5 } })] };
  const credit = await scored(moduleOf("['critic']", 'turn.bootstrap'), [cut]);
  expect(credit.map(({ advantage, terms }) => [advantage, terms.return])).toEqual([
    [0, 3.5],
    [0.5, 2.5],
  ]);
});

test.each([
  ['needs: [\'critic\', "logprobs",\n]', ['critic', 'logprobs']],
  ["const needs = ['entropies'];", ['entropies']],
  ["source: 'https://arxiv.org', needs: ['critic'] // needs: ['logprobs']", ['critic']],
  ["/* needs: ['critic'] */ needs: [/* 'entropies' */]", []],
])('%s asks for %j before it runs', (code, needs) =>
  expect(needsOf(optionsOf(code)).slice(2)).toEqual(needs),
);

test.each([
  ["['critic']", '0', /needs "critic", but turn 1 of rollout 1 in the group "g" lacks a critic’s value/],
  ["['entropies']", '0', /needs "entropies", but turn 1/],
  ["['logprobs']", '0', /needs "logprobs", but turn 2/],
  ["['attention']", '0', /needs "attention", which the lab cannot give/],
  ["'critic'", '0', /must be a list/],
  ["'critic'.split()", '0', /must spell that out/],
  ['[]', '[1, 2, 3]', /a list of 3 for rollout 1, turn 1, which needs one number, or a list of 2/],
  ['[]', '[1, NaN]', /NaN for rollout 1, turn 1, token 2/],
])('needs of %s and an answer of %s are refused', (needs, answer, message) =>
  expect(scored(moduleOf(needs, answer), [rollout({ tokens: 2, logprobs: [-1, -1] }, 1)])).rejects.toThrow(
    message,
  ),
);

test('Inspect reads a log’s log-probabilities again for it, and a masked turn needs none', async () => {
  const turns = [
    { action: 'Hello', mask: 0 },
    { action: 'a b', logprobs: [0, Math.log(0.5)] },
  ];
  const log = await open({
    'log.jsonl': [2, 1, 0].map((reward) => ({ format: 'credit-lab-rollout', group: 'g', reward, turns })),
  });
  const side = { ...DEFAULT_SCORING, credit: optionsOf(TEMPLATES['Per token: advantage reweighting']) };
  const [{ credit }] = await scoreAll(log, [0], { side }, registry);
  expect(tokensOf(credit[0])).toEqual([undefined, near([1, 0.9])]);
});
