import { beforeAll, describe, expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { startBackend } from '../../src/training/backend';
import { scoreAll } from '../../src/logs/inspect/pass';
import { scoringOf } from '../../src/logs/inspect/scoring';
import { BUILT_IN } from '../../src/training/registry';
import { groupOf } from './logFiles';
import { inspect as report } from './inspecting';

beforeAll(() => startBackend('wasm'));

const advantages = ({ credits }, group = 0) =>
  credits[group].map((turns) => turns.map(({ advantage }) => Number(advantage.toFixed(4)) + 0));
const plain = (changes = {}) => scoringOf({ 'credit.estimator': 'dr-grpo', ...changes });

describe('re-scoring', () => {
  test.each([
    ['verl', 1.499997],
    ['trl', 1.4997],
    ['art', 1.732047],
  ])('the winner of 1, 0, 0, 0 under %s gets %f', async (preset, expected) => {
    const { credits } = await report(
      [groupOf([[1], [0], [0], [0]])],
      scoringOf({ 'credit.normalisation': preset }),
    );
    expect(credits[0][0][0].advantage).toBeCloseTo(expected, 5);
  });

  test('groups of unlike shapes keep their own baselines, however they are batched', async () => {
    const long = groupOf([[...Array(3000).fill(0), 4], [0]]);
    const scored = await report(
      [groupOf([[1], [3]]), long, groupOf([[5]]), groupOf([[-1], [-0.5], null]), long],
      plain(),
    );
    expect([0, 2, 3].map((group) => advantages(scored, group))).toEqual([
      [[-1], [1]],
      [[0]],
      [[-0.25], [0.25], [0]],
    ]);
    expect(advantages(scored, 4)[1]).toEqual([-2]);
  });

  test('whitening takes each step as one batch, on screen as in the report', async () => {
    const groups = [
      groupOf([[1], [-1]], { step: 1 }),
      groupOf([[9], [-9]], { step: 2 }),
      groupOf([[7], [-7]], { step: 1 }),
    ];
    const scoring = plain({ 'credit.whiten': true });
    const scored = await report(groups, scoring);
    expect(range(3).map((group) => advantages(scored, group)[0][0])).toEqual([0.2, 1, 1.4]);
    const [{ credit }] = await scoreAll(scored.inspector.log, [2], { side: scoring, isFull: true }, BUILT_IN);
    expect(credit[0][0].advantage).toBeCloseTo(1.4, 4);
  });

  test('a rollout that lacks an episode is still compared position by position', async () => {
    const episode = (kind, position, reward) => ({
      ...groupOf([[reward]]).rollouts[0].episodes[0],
      kind,
      position,
    });
    const rollouts = [
      [episode('solve', 0, 0), episode('update', 1, 0), episode('solve', 1, 1)],
      [episode('solve', 0, 0), episode('solve', 1, 3)],
    ];
    const group = { id: 'g', rollouts: rollouts.map((episodes) => ({ episodes })) };
    expect(advantages(await report([group], plain({ 'credit.estimator': 'per-task' })))).toEqual([
      [0, 0, -1],
      [0, 1],
    ]);
  });

  test('a cut masks what follows and loses its reward, unless told to keep it', async () => {
    const group = groupOf([[{ action: 'look left' }, { action: 'look left' }, 1], [0.5]]);
    const before = structuredClone(group);
    const cutting = plain({ 'truncation.rule': 'redundancy' });
    expect(advantages(await report([group], cutting))).toEqual([[-0.25, -0.25, 0], [0.25]]);
    expect(advantages(await report([group], { ...cutting, keepReward: true }))).toEqual([
      [0.25, 0.25, 0],
      [-0.25],
    ]);
    // The user's cut overrides the rule's, and one at the very end undoes it.
    expect(advantages(await report([group], cutting, { edits: { 0: { 0: { cuts: { 0: 0 } } } } }))).toEqual([
      [-0.25, 0, 0],
      [0.25],
    ]);
    expect(advantages(await report([group], cutting, { edits: { 0: { 0: { cuts: { 0: 2 } } } } }))).toEqual([
      [0.25, 0.25, 0.25],
      [-0.25],
    ]);
    expect(group).toEqual(before);
  });

  test('an edited reward is the turn’s new total, and scores an unscored rollout', async () => {
    const group = groupOf([[{ reward: { outcome: 1, cost: -0.25 } }], null]);
    expect(
      advantages(
        await report([group], plain(), {
          edits: { 0: { 0: { rewards: { 0: 3 } }, 1: { rewards: { 0: 1 } } } },
        }),
      ),
    ).toEqual([[1], [-1]]);
  });

  test.each([
    [{ 'loss.kl': 1 }, /no effect on recorded rollouts/],
    [{ 'credit.gamma': 2 }, /credit.gamma must be a number from 0 to 1/],
    [{ 'truncation.afterCut': 'forced-answer' }, /cannot be played on/],
  ])('%j is refused', (changes, cause) => expect(() => scoringOf(changes)).toThrow(cause));
});

describe('diagnosis', () => {
  const findings = async (groups, scoring = plain()) =>
    Object.fromEntries((await report(groups, scoring)).findings.map((finding) => [finding.kind, finding]));
  const healthy = () =>
    groupOf([
      [0, 1],
      [0, 0],
    ]);

  test('a healthy log has no findings', async () => {
    expect(await findings(range(10).map(healthy))).toEqual({});
  });

  test('flat groups, groups of one, uneven groups and unscored rollouts link to their rollouts', async () => {
    const found = await findings([healthy(), groupOf([[0.1], [0.1]]), groupOf([[1]]), groupOf([[1], null])]);
    expect(found.flat).toMatchObject({
      title: 'Flat rewards: 1 of 4 groups',
      rollouts: [
        [1, 0],
        [1, 1],
      ],
    });
    expect(found.singletons).toMatchObject({
      severity: 'problem',
      rollouts: [
        [2, 0],
        [3, 0],
        [3, 1],
      ],
    });
    expect(found.uneven.rollouts).toEqual([[2, 0]]);
    expect(found.unscored).toMatchObject({
      rollouts: [[3, 1]],
      detail: expect.stringContaining('the judge timed out'),
    });
  });

  test('long failures show as length bias and as a negative mean', async () => {
    const found = await findings(range(8).map(() => groupOf([[1], [0, 0, 0]])));
    expect(found['length-bias'].title).toMatch(/shorter/);
    // (0.5 − 3 × 0.5) / 4 tokens, and three quarters of the weight pushes down.
    expect(found['negative-mean']).toMatchObject({
      title: 'Negative mean advantage: −0.25 per token',
      detail: expect.stringMatching(/^75%/),
    });
    expect(Object.keys(await findings(range(8).map(() => groupOf([[0], [0, 0, 1]]))))).toEqual([
      'length-bias',
    ]);
  });

  test('truncation is reported once its share is high', async () => {
    const cut = healthy();
    cut.rollouts[1].episodes[0].stop = 'truncated';
    expect((await findings([cut, healthy()])).truncation.rollouts).toEqual([[0, 1]]);
    expect(await findings([cut, healthy(), healthy()])).toEqual({});
  });

  test('repeating tails are found, and called a proxy', async () => {
    const acts = (...actions) => actions.map((action) => ({ action }));
    const progressing = acts('a', 'a', 'a').map((turn) => ({ ...turn, signals: { stalled: false } }));
    const rollouts = [
      acts('a', 'b', 'a', 'b', 'answer'),
      acts('a', 'a', 'a', 'b', 'c'),
      acts(`So ${'wait, let me check. '.repeat(12)}`),
      progressing,
    ];
    const { repeating } = await findings([groupOf(rollouts)]);
    expect(repeating).toMatchObject({
      rollouts: [
        [0, 0],
        [0, 2],
      ],
      detail: expect.stringContaining('proxy'),
    });
  });

  test("a log's own advantages are matched by its trainer's preset, and another ε is no alarm", async () => {
    const logged = [1.4997, -0.4999, -0.4999, -0.4999];
    const groups = [
      groupOf(
        logged.map((loggedAdvantage, index) => [{ loggedAdvantage, reward: { outcome: index ? 0 : 1 } }]),
      ),
    ];
    expect((await findings(groups, scoringOf({ 'credit.normalisation': 'trl' }))).logged.title).toMatch(
      /reproduced/,
    );
    expect((await findings(groups, scoringOf({}))).logged).toMatchObject({
      severity: 'note',
      detail: expect.stringContaining("TRL's scaling"),
    });
  });
});
