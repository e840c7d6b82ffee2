import Papa from 'papaparse';
import { beforeAll, expect, test } from 'vitest';
import { turnsOf } from '../../src/core/rollout';
import { writeRolloutLines } from '../../src/logs/read/formats/own';
import { startBackend } from '../../src/training/backend';
import { csvText, rolloutLines, turnTable } from '../../src/logs/inspect/exports';
import { Inspector } from '../../src/logs/inspect/inspector';
import { openRun } from '../../src/logs/inspect/open';
import { DEFAULT_SCORING } from '../../src/logs/inspect/scoring';
import { train } from '../../src/training/loop';
import { presetConfig } from '../../src/training/presets';
import { heldLog } from '../../src/logs/read';
import { inspect, joined } from './inspecting';
import { firstTurns, groupOf, read, rewardsOf } from './logFiles';

const line = (more) => ({ format: 'credit-lab-rollout', group: 'g', ...more });

beforeAll(() => startBackend('wasm'));

test('the short form: rewards, masks, tokens, positions and advantages by turn', async () => {
  const turns = [
    { action: 'a', reward: '0.25', tokens: 7, advantage: 0.5 },
    { action: 'given', mask: 0, reward: null },
    { action: 'note', kind: 'update', position: 1 },
    { action: 'b', position: 1, reward: { outcome: 1, format: -0.5 } },
  ];
  const log = await read({ a: [line({ step: 4, reward: 2, stop: 'step-limit', turns })] });
  expect(log).toMatchObject({ format: 'credit-lab', warnings: [], groups: [{ id: 'g', step: 4 }] });
  expect(rewardsOf(log)).toEqual([[2.75]]);
  expect(
    log.groups[0].rollouts[0].episodes.map(({ kind, position, stop, turns }) => [
      kind,
      position,
      stop,
      turns.length,
    ]),
  ).toEqual([
    ['solve', 0, 'ended', 2],
    ['update', 1, 'ended', 1],
    ['solve', 1, 'step-limit', 1],
  ]);
  expect(firstTurns(log).slice(0, 2)).toMatchObject([{ tokens: 7, loggedAdvantage: 0.5 }, { masked: true }]);
});

test('no reward anywhere, a null total or a NaN leaves a rollout unscored', async () => {
  const rows = [
    { turns: [{}] },
    { reward: null, turns: [{ reward: 1 }] },
    { turns: [{ reward: 'NaN' }, { reward: 1 }] },
    { turns: [{}, { reward: 0 }] },
  ];
  expect(rewardsOf(await read({ a: rows.map(line) }))).toEqual([[null, null, null, 0]]);
});

test('a faulty line is skipped, with its cause', async () => {
  const faults = [
    { turns: [{ tokens: 'many' }] },
    { turns: [{ tokens: -1 }] },
    { turns: 3 },
    { group: null, turns: [] },
    { version: 2, turns: [] },
  ];
  const { warnings } = await read({ a: [{ turns: [] }, ...faults].map(line) });
  const causes = [
    /line 2.*"tokens" is "many"/,
    /line 3.*turns.0.tokens is wrong/,
    /"turns" is not a list/,
    /no "group"/,
    /newer version/,
  ];
  expect(warnings).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});

test.each(['cod-lake', 't3-numbers'])(
  '%s round-trips, and its logged advantages are reproduced',
  async (preset) => {
    const config = presetConfig(preset, {
      updates: 2,
      'batch.groups': 2,
      'credit.reweight': false,
      'evaluation.rollouts': 20,
    });
    const run = await train({ config }, { withSamples: true });
    const exported = await joined(rolloutLines(new Inspector(openRun(run)), { side: 'logged' }));
    const log = await read({ a: exported });
    expect(log.warnings).toEqual([]);
    expect(
      (await read({ a: log.groups.flatMap((group) => writeRolloutLines(group)).join('') })).groups,
    ).toEqual(log.groups);

    const { scope, inspector, finding } = await inspect(log, { ...DEFAULT_SCORING, credit: config.credit });
    for (const { loggedGap } of scope.all.flatMap(({ rollouts }) => rollouts))
      expect(loggedGap).toBeLessThan(2e-5);
    expect(inspector.contents().exported).toBe('logged');
    expect(finding('logged')).toBeUndefined();
    for (const turn of log.groups.flatMap((group) => group.rollouts.flatMap(turnsOf)))
      delete turn.loggedAdvantage;
    for (const group of log.groups) delete group.task;
    expect(log.groups).toEqual(JSON.parse(JSON.stringify(run.samples.map(({ group }) => group))));
  },
);

test('the CSV has a row per turn, keeps numbers as numbers, and lets no text be a formula', async () => {
  const group = groupOf(
    [[{ action: '=1+1', observation: '@x, "y"\nz', reward: { outcome: -1 } }], [1], null],
    { id: '+g' },
  );
  const csv = await joined(
    csvText(await turnTable(new Inspector(heldLog([group])), { side: DEFAULT_SCORING })),
  );
  const { data } = Papa.parse(csv, { header: true, skipEmptyLines: true });
  expect(data).toMatchObject([
    {
      group: "'+g",
      action: "'=1+1",
      observation: '\'@x, "y"\nz',
      reward: '-1',
      advantage: expect.stringMatching(/^-0.70710/),
    },
    { rollout: '2', baseline: '0' },
    { rollout_reward: '', reward: '', advantage: '0' },
  ]);
});

test('an export that names GAE but holds no values still opens', async () => {
  const log = await read({ a: [line({ scoring: { estimator: 'gae' }, turns: [{ reward: 1 }] })] });
  expect(new Inspector(log).contents()).toMatchObject({
    exported: undefined,
    warnings: [expect.stringContaining("no critic's values")],
  });
});
