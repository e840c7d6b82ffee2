import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { inspectCommand } from '../../src/cli/commands/inspect';
import { cutNotes, cutTable, cutVerdict } from '../../src/logs/cuts/words';
import { DEFAULT_SCORING } from '../../src/logs/inspect/scoring';
import { writeRolloutLines } from '../../src/logs/read/formats/own';
import { startBackend } from '../../src/training/backend';
import { BUILT_IN } from '../../src/training/registry';
import { sandboxedStallRule } from '../../src/workers/sandbox';
import { episode, rollout, sequence } from '../algorithms/credit';
import { printedBy, scratchFolder } from '../cli/run';
import { countsOf, cutsOf, ruleOf } from './cutting';
import { agent, open, openPath, read, user } from './logFiles';

beforeAll(() => startBackend('wasm'));

const LOG = 'test/fixtures/stalls.jsonl';
const SHORT_TURNS = 'export default (turns) => turns.map(({ tokens }) => tokens < 15);';
const stalled = { signals: { stalled: true } };
const groupsOf = (...rollouts) => [{ id: 'g', rollouts }];
const notesOf = (report) => cutNotes(report).join(' ');

describe('the counts of a separate program, in Python', () => {
  // [cut, wins lost, turns saved, tokens saved] for the rule, for the limit, and on average for random cuts.
  test.each([
    ['log', 1, [15, 8, 61, 1244], 1, [18, 11, 77, 1551], [16.3249, 9.5863, 61, 1262.8498]],
    ['log', 2, [8, 3, 35, 793], 3, [15, 8, 42, 923], [10.7264, 6.0346, 35, 738.4212]],
    ['log', 3, [6, 2, 22, 505], 4, [13, 6, 27, 608], [7.059, 3.9173, 22, 466.7547]],
    ['log', 4, [4, 1, 9, 195], 5, [9, 5, 14, 329], [2.9984, 1.6459, 9, 191.7807]],
    ['redundancy', 1, [12, 5, 33, 702], 3, [15, 8, 42, 923], [10.192, 5.7206, 33, 696.898]],
    ['redundancy', 2, [9, 3, 14, 334], 5, [9, 5, 14, 329], [4.6009, 2.5355, 14, 297.8591]],
    ['own', 2, [9, 6, 23, 589], 4, [13, 6, 27, 608], [7.3563, 4.0861, 23, 487.7855]],
  ])('%s with a window of %i', async (signal, window, counts, turnLimit, limited, random) => {
    const stall = signal === 'own' ? await sandboxedStallRule(SHORT_TURNS) : undefined;
    const report = await cutsOf(await openPath(LOG), { stall });
    const rule = ruleOf(report, signal, window);
    expect(report.totals).toMatchObject({ rollouts: 20, wins: 12, turns: 97, tokens: 2003, unscored: 1 });
    expect(countsOf(rule)).toEqual(counts);
    expect([rule.limit.turnLimit, countsOf(rule.limit)]).toEqual([turnLimit, limited]);
    expect(countsOf(rule.random)).toEqual(random.map((count) => expect.closeTo(count, 3)));
  });

  test('with stalls counted in total', async () => {
    const truncation = { ...DEFAULT_SCORING.truncation, counting: 'in-total' };
    expect(countsOf(ruleOf(await cutsOf(await openPath(LOG), { truncation }), 'log', 3))).toEqual([
      7, 2, 24, 557,
    ]);
  });

  test('on the command line, with a stall rule from a file, and in the report', async () => {
    const folder = scratchFolder();
    const [rule, page] = [join(folder, 'stall.mjs'), join(folder, 'report.html')];
    writeFileSync(rule, SHORT_TURNS);
    const args = [LOG, '--cuts', '--stall', rule, '--json', '--report', page];
    const { cuts } = JSON.parse(await printedBy(inspectCommand(BUILT_IN), args));
    expect(cuts.slice(3, 6)).toMatchObject([
      { rule: 't3', window: 2, cut: 9, winsLost: 6, turnsSaved: 23, tokensSaved: 589 },
      { rule: 'random', window: 2, matches: 't3', turnsSaved: 23 },
      { rule: 'limit', window: 2, matches: 't3', turnLimit: 4, winsLost: 6 },
    ]);
    expect(readFileSync(page, 'utf8')).toContain(
      '<td>2</td><td>9 (45%)</td><td>23 (24%)</td><td>589 (29%)</td>',
    );
  });
});

test('a rule that fires on the last turn, or before masked ones alone, cuts nothing', async () => {
  const report = await cutsOf(groupsOf(rollout(0, stalled), rollout(stalled, { masked: true })));
  expect(countsOf(ruleOf(report, 'log', 1))).toEqual([0, 0, 0, 0]);
  expect(cutVerdict(report)).toBe('No rule would have cut any of the 2 rollouts.');
});

test.each([
  ['a stated failure with partial credit', { stop: 'failure' }, 0.4, 0],
  ['a stated success that cost more than it paid', { stop: 'success' }, -1, 1],
  ['a reward on the last turn allowed', { stop: 'step-limit' }, 1, 1],
  ['no reward by the last turn allowed', { stop: 'step-limit' }, 0, 0],
  ['an unsolved task of the lab with partial credit', { stop: 'step-limit', solved: false }, 0.5, 0],
])('%s', async (_, ending, reward, winsLost) => {
  const report = await cutsOf(groupsOf({ episodes: [episode([stalled, reward], ending)] }));
  expect(ruleOf(report, 'log', 1)).toMatchObject({ cut: 1, winsLost });
});

test('wins of unequal reward are pointed out, and a filter can say what a win is', async () => {
  const groups = groupsOf(rollout(stalled, 0.2), rollout(0, stalled, 1), rollout(stalled, 1));
  expect(notesOf(await cutsOf(groups))).toContain('Their rewards run from 0.2 to 1.');
  expect(ruleOf(await cutsOf(groups, { win: 'reward>=1' }), 'log', 1).lost).toEqual([
    { group: 0, rollout: 1, turn: 1 },
    { group: 0, rollout: 2, turn: 0 },
  ]);
  expect(countsOf(ruleOf(await cutsOf(groups, {}, 'turns=2'), 'log', 1))).toEqual([2, 2, 2, 2]);
});

test('each task of a sequence is cut by itself, and a lost win names its turn in the rollout', async () => {
  const report = await cutsOf(
    groupsOf(
      sequence([
        [0, stalled],
        [0, stalled, 0, 1],
      ]),
    ),
  );
  expect(ruleOf(report, 'log', 1)).toMatchObject({ cut: 1, turnsSaved: 2, lost: [{ turn: 4 }] });
});

test('the verdict holds the best rule against the shortest limit that loses no more', async () => {
  const loses = (...turns) => ({ episodes: [episode(turns, { stop: 'failure' })] });
  expect(cutVerdict(await cutsOf(groupsOf(rollout(0, 0, 0, 1), loses(stalled, 0, 0, 0, 0, 0))))).toBe(
    'T3 with a window of 1 saves 50% of the turns and loses 0 of 1 win. A turn limit that loses no more saves only 20%.',
  );
  expect(cutVerdict(await cutsOf(groupsOf(rollout(0, 1), loses(0, 0, stalled, 0))))).toContain(
    'A plain limit of 2 turns does at least as well',
  );
});

test('what a log lacks is said, and not guessed, in its export too', async () => {
  const messages = [user('Go'), agent('left'), user('wall'), agent('left'), user('wall'), agent('up')];
  const log = await read({ 'chat.jsonl': [{ messages }] });
  for (const own of [log, await open({ 'export.jsonl': writeRolloutLines(log.groups[0]).join('') })]) {
    const report = await cutsOf(own);
    expect(cutTable(report)).toEqual({
      head: ['Rule', 'Window', 'Cut', 'Turns saved'],
      rows: [['Redundancy', '1', '1 (100%)', '1 (33%)']],
    });
    expect(notesOf(report)).toMatch(
      /no stall signal.*wins lost cannot be counted.*tokens saved are not given/,
    );
  }
  expect((await cutsOf(groupsOf(rollout(0, 0, 1)))).rules).toEqual([]);
});

test.each([
  ['(turns) => turns[9].action', /stopped at line 1: TypeError.*rollout 1 of the group "g"/],
  ['(turns) => true', /returned true where a list of 3 was due/],
  ['(turns) => turns.slice(1).map(() => true)', /a list of 2 where a list of 3/],
  ['(turns) => turns.map(() => {})', /undefined for turn 1, where true or false/],
  ['(turns) => turns.map(() => "false")', /text for turn 1/],
  ['async (turns) => turns.map(() => true)', /may not be async/],
  ['{ stalled() {} }', /must be a module like/],
])('the stall rule %s is refused', (source, message) =>
  expect(
    sandboxedStallRule(`export default ${source}`).then((stall) =>
      cutsOf(groupsOf(rollout(0, 0, 1)), { stall }),
    ),
  ).rejects.toThrow(message),
);

test('a stall rule that looks at later turns is found out', async () => {
  const groups = groupsOf(rollout(0, 0, -1));
  const peeks = (turns) => turns.map(() => turns.at(-1).reward < 0);
  expect(notesOf(await cutsOf(groups, { stall: peeks }))).toContain('because of later ones');
  expect((await cutsOf(groups, { stall: (turns) => turns.map(() => true) })).usesHindsight).toBe(false);
});
