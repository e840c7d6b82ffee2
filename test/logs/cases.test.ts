import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { scoringOf } from '../../src/logs/inspect/scoring';
import { turnsOf } from '../../src/core/rollout';
import { startBackend } from '../../src/training/backend';
import { inspect, rounded } from './inspecting';
import { open, openPath, read, rewardsOf, told } from './logFiles';

beforeAll(() => startBackend('wasm'));

const reading = (name, columns) => openPath(`test/fixtures/cases/reading/${name}`, columns);
const inspected = async (name) => inspect(await reading(name));
const lastAdvantages = ({ credits }) =>
  credits.map((group) => group.map((turns) => rounded(turns.at(-1).advantage)));

describe('files that are easily misread', () => {
  test.each(['row-per-turn.jsonl', 'row-per-turn-step.jsonl'])(
    '%s joins its rows, and says so',
    async (name) => {
      const found = await inspected(name);
      expect(found.totals).toMatchObject({ rollouts: 3, groups: 1, turns: 6 });
      expect(lastAdvantages(found)).toEqual([[1.1547, -0.5773, -0.5773]]);
      expect(found.inspector.log.warnings.join()).toContain('--rollout');
      expect(
        (await reading(name, { rollout: 'none' })).groups.flatMap(({ rollouts }) => rollouts),
      ).toHaveLength(6);
    },
  );

  test.each(['steps.jsonl', 'header-case.csv', 'bigid.jsonl', 'verl-same-prompt.jsonl'])(
    '%s has two flat groups',
    async (name) => {
      const { scope } = await inspected(name);
      expect(scope.groups.map(({ flat }) => flat)).toEqual([true, true]);
      if (name === 'steps.jsonl') expect(scope.groups.map(({ step }) => step)).toEqual([1, 2]);
    },
  );

  test.each([
    'question-case.csv',
    'pandas.json',
    'hf-columns.json',
    'wandb.json',
    'art-trajectory-json.jsonl',
  ])('%s has one group of two', async (name) => {
    const found = await inspected(name);
    expect(lastAdvantages(found)).toEqual([[0.7071, -0.7071]]);
    expect(found.totals.turns).toBe(2);
  });

  test('a file in GBK is refused with the remedy', () =>
    expect(reading('gbk.csv')).rejects.toThrow(/not UTF-8.*[Ss]ave/));

  test.each([
    [
      'trl-solution-column.parquet',
      [
        [1, 0, 0, 1],
        [0, 0, 0, 0],
        [0, 1, 0, 0],
      ],
    ],
    ['verl-overlong.jsonl', [[0.5, 0]]],
    ['harbor-steps', [[1, 0]]],
  ])('%s has its own rewards', async (name, rewards) =>
    expect(rewardsOf(await reading(name))).toEqual(rewards),
  );

  test("verl's padding rows are no rollouts", async () => {
    expect((await inspected('verl-padding.jsonl')).totals).toMatchObject({ rollouts: 8, reward: 0.75 });
  });

  test('a lost sandbox is unscored, and may have been punished', async () => {
    const found = await inspected('verifiers-error.jsonl');
    expect(lastAdvantages(found)).toEqual([[0, 0, 0, 0]]);
    expect(found.totals.unscoredShare).toBe(0.25);
    expect(found.finding('scored-errors').rollouts).toHaveLength(1);
    const kept = await inspect(await reading('verifiers-error.jsonl', { keepErrors: true }));
    expect(lastAdvantages(kept)[0].sort()).toEqual([-1.5, 0.5, 0.5, 0.5]);
  });

  test.each(['verifiers-0.3.0.jsonl', 'verifiers-0.2.1.jsonl'])(
    '%s keeps its tokens and limits',
    async (name) => {
      const { scope } = await inspected(name);
      expect(scope.groups.map(({ rollouts }) => rollouts.map(({ length }) => length))).toEqual([
        [900, 900, 900],
      ]);
      expect(
        scope.groups[0].rollouts.filter(({ truncated, outOfTurns }) => truncated || outOfTurns),
      ).toHaveLength(2);
    },
  );

  test('a list of rewards is a reward per turn', async () => {
    expect(lastAdvantages(await inspected('reward-list.jsonl'))).toEqual([[1.1209, -0.3203, -0.8006]]);
  });

  test('messages that are not trained on get no credit', async () => {
    const { credits } = await inspected('loss-flags.jsonl');
    const advantages = credits[0].map((turns) => turns.map(({ advantage }) => Math.abs(rounded(advantage))));
    for (const own of advantages) expect(own).toEqual([0, 0, 0.866]);
  });

  test.each(['row-per-turn.jsonl', 'header-case.csv', 'wandb.json', 'trl-solution-column.parquet'])(
    '%s reads the same when gzipped',
    async (name) => {
      const bytes = readFileSync(`test/fixtures/cases/reading/${name}`);
      expect((await read({ [`${name}.gz`]: gzipSync(bytes) })).groups).toEqual(
        (await read({ [name]: bytes })).groups,
      );
    },
  );

  test('a zstd file of several frames is read to its end', async () => {
    // One frame of one raw block, as RFC 8878 lays it out.
    const frame = (text) => [
      0x28,
      0xb5,
      0x2f,
      0xfd,
      0x20,
      text.length,
      (text.length << 3) + 1,
      text.length >> 5,
      0,
      ...Buffer.from(text),
    ];
    const frames = [1, 0].flatMap((reward) => frame(`{"prompt":"q","completion":"a","reward":${reward}}\n`));
    expect(rewardsOf(await open({ 'log.jsonl.zst': new Uint8Array(frames) }))).toEqual([[1, 0]]);
  });

  test("ChatML's markers split turns, and its padding is no repeating tail", async () => {
    const completion = `look<|im_end|>\n<|im_start|>user\na door<|im_end|>\n<|im_start|>assistant\nopen<|im_end|>${'<|endoftext|>'.repeat(60)}`;
    const log = await open({ 'a.jsonl': [1, 0].map((reward) => ({ prompt: 'go', completion, reward })) });
    expect(turnsOf((await told(log)).groups[0].rollouts[0])).toMatchObject([
      { action: 'look' },
      { observation: 'a door', action: 'open' },
    ]);
    expect((await inspect(log)).finding('repeating')).toBeUndefined();
    expect(log.warnings.join()).toContain('--group');
  });
});

describe("a trainer's own advantages", () => {
  const mismatch = async (name) => inspect(await openPath(`test/fixtures/cases/mismatch/${name}`));

  test.each([
    ['per-turn-baseline.jsonl', 'per-turn-baseline'],
    ['no-baseline.jsonl', 'no-baseline'],
    ['merged-groups.jsonl', 'batch-baseline'],
    ['batch-baseline.csv', 'batch-baseline'],
    ['wrong-groups.csv', 'wrong-groups'],
    ['last-reward-only.jsonl', 'last-reward-only'],
    ['whitened-again.jsonl', 'whitened-again'],
    ['masked-in-baseline.jsonl', 'masked-in-baseline'],
    ['exploded.jsonl', 'exploded'],
  ])('%s is put down to %s', async (name, cause) => {
    expect((await mismatch(name)).finding('logged')).toMatchObject({
      cause,
      severity: 'problem',
      report: expect.stringMatching(/^https:/),
    });
  });

  test('weighted columns are healthy, and their weights are offered', async () => {
    const { cause, severity, weights } = (await mismatch('healthy-weights.csv')).finding('logged');
    expect([cause, severity, Object.values(weights)]).toEqual(['reward-weights', 'note', [1, 0.2]]);
  });

  test('a path that splits siblings is shown', async () => {
    expect((await mismatch('path-in-prompt.jsonl')).finding('split-groups').detail).toContain('/scratch/w1');
  });

  test.each([
    [
      [1, -1 / 3, -1 / 3, -1 / 3],
      { cause: 'other-estimator', credit: { estimator: 'rloo' }, severity: 'note' },
    ],
    [[0.3, -0.9, 0.1, 0.7], { cause: 'unknown', severity: 'warning' }],
  ])('%j for rewards 1, 0, 0, 0', async (advantages, finding) => {
    const rows = advantages.map((advantage, at) => ({
      format: 'credit-lab-rollout',
      group: 'g',
      turns: [{ action: 'a', reward: at ? 0 : 1, advantage }],
    }));
    expect((await inspect(await open({ 'a.jsonl': rows }))).finding('logged')).toMatchObject(finding);
  });
});

describe('what the real packages wrote', () => {
  const expected = JSON.parse(readFileSync('test/fixtures/writers/expected.json', 'utf8'));

  test.each(expected)(
    '$path',
    async ({ path, writer, rollouts, unscored, groups, agentTurns, meanReward }) => {
      const log = await openPath(`test/fixtures/writers/${path}`);
      const { totals, finding } = await inspect(log, scoringOf({ 'credit.normalisation': 'trl' }));
      // With mask_truncated_completions, TRL trains on two replies fewer, and still counts them in their baselines.
      const isMasked = path.endsWith('ranks/rollouts');
      expect(totals).toMatchObject({
        rollouts,
        groups,
        turns: agentTurns - (isMasked ? 2 : 0),
        unscoredShare: unscored / rollouts,
      });
      // This one has two kinds of rollout only, which any weights tell apart.
      if (path.endsWith('tools/completions'))
        expect(log.warnings.join()).toContain('other weights reproduce');
      else expect(totals.reward).toBeCloseTo(meanReward, 5);
      if (writer !== 'trl') return;
      if (isMasked) return expect(finding('logged').cause).toBe('masked-in-baseline');
      const [, gap] = /own advantage for all .* within ([\d.]+)\./.exec(finding('logged').detail);
      expect(Number(gap)).toBeLessThanOrEqual(path.endsWith('tools/completions') ? 1e-4 : 2e-5);
      expect((await inspect(log)).finding('logged')).toMatchObject({
        title: expect.stringMatching(/are reproduced|TRL's scaling/),
        severity: 'note',
      });
    },
  );
});
