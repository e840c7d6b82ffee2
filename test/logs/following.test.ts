import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { Follower } from '../../src/logs/inspect/following';
import { carried, membersOf } from '../../src/logs/inspect/moves';
import { openFiles } from '../../src/logs/inspect/open';
import { byPath } from '../../src/logs/read/folders';
import { lines, told } from './logFiles';

const WRITERS = {
  recorder: ({ rank, step, group, id }) => ({
    format: 'credit-lab-rollout',
    rank,
    step,
    group,
    reward: id % 2,
    turns: [{ action: `${id}` }],
  }),
  // Its ids begin late, so that its first lines alone read otherwise.
  homeMade: ({ step, group, id }) => ({
    step,
    ...(id > 3 && { task_id: group }),
    prompt: `q${group}`,
    response: `${id}`,
    reward: id % 2,
  }),
};

/** A folder that a trainer writes. A file's bytes are looked up at each read, as on a disk. */
class Run {
  texts = new Map();
  torn = new Map();
  modified = new Map();
  step = 0;
  clock = 0;
  ids = 0;
  /** How many reads succeed before the server goes away. */
  reads = Infinity;

  constructor(readonly rowOf) {}

  batch(rank, size = 4) {
    return lines(
      range(size).map((at) => this.rowOf({ rank, step: this.step, group: at >> 1, id: this.ids++ })),
    );
  }

  set(rank, text) {
    this.texts.set(rank, text);
    this.modified.set(rank, ++this.clock);
  }

  append(rank, text) {
    this.set(rank, (this.texts.get(rank) ?? '') + (this.torn.get(rank) ?? '') + text);
    this.torn.delete(rank);
  }

  files(isFollowed) {
    const fileOf = ([rank, text]) => {
      const slice = (start, end) => {
        if (isFollowed && this.reads-- <= 0) throw new Error('The server cannot be reached.');
        return new Blob([this.texts.get(rank).slice(start, end)]);
      };
      return {
        path: `run/rank-${rank}.jsonl`,
        modified: this.modified.get(rank),
        blob: { size: text.length, slice },
      };
    };
    return [...this.texts].map(fileOf).sort(byPath);
  }
}

const EVENTS = {
  step: (run) => (run.step++, [...run.texts.keys()].forEach((rank) => run.append(rank, run.batch(rank)))),
  shard: (run, rank) => run.append(rank, run.batch(rank)),
  halfLine(run, rank) {
    const text = run.batch(rank, 1);
    run.append(rank, text.slice(0, 20));
    run.torn.set(rank, text.slice(20));
  },
  rewrite: (run, rank) => (run.torn.delete(rank), run.set(rank, run.batch(rank, 6))),
  remove: (run, rank) => (run.torn.delete(rank), run.texts.delete(rank)),
  checkpoint: (run) => ((run.step = Math.max(0, run.step - 2) - 1), EVENTS.step(run)),
  serverAway: (run, rank) => (EVENTS.step(run), (run.reads = 2 * rank)),
  viewAgain() {},
};

/** The two word a line that is still being written differently. */
async function seen(opening) {
  const log = await opening.catch(() => undefined);
  if (!log) return 'no rollouts';
  const { format, groups, keys, doubts, columns, warnings } = await told(log);
  return {
    format,
    groups,
    keys,
    doubts,
    columns,
    numbers: log.groups,
    warnings: warnings.filter((one) => !/(is cut off|being written)\.$/.test(one)),
  };
}

const actionAt = ({ groups, keys }, key, place) =>
  groups[keys.indexOf(key)]?.rollouts[place]?.episodes[0].turns[0].action;

async function play(writer, events, firstSize) {
  const run = new Run(WRITERS[writer]);
  run.append(1, run.batch(1, firstSize));
  let follower = new Follower({ follows: true });
  let log = await follower.look(run.files(true));
  const [key] = log.keys;
  let edits = { [key]: { 1: { rewards: { 0: 5 } } } };
  let isEditedFileWhole = writer === 'recorder';
  let isLost = false;
  for (const [name, rank] of events) {
    EVENTS[name](run, rank);
    // A page that finds no files waits for some.
    if (name === 'viewAgain' && run.texts.size > 0) follower = new Follower({ follows: true });
    if (name === 'serverAway')
      await follower.look(run.files(true)).then(
        (next) => take(next),
        () => {},
      );
    run.reads = Infinity;
    await follower.look(run.files(true)).then(take, () => (isLost = true));
    const fresh = await seen(openFiles(run.files(false)));
    expect(isLost ? 'no rollouts' : await seen(Promise.resolve(log))).toEqual(fresh);
    if (rank === 1 && ['rewrite', 'remove'].includes(name)) isEditedFileWhole = false;
    if (isEditedFileWhole) expect(actionAt(fresh, key, Object.keys(edits[key])[0])).toBe('1');
  }

  function take(next) {
    isLost = false;
    if (!next) return;
    edits = carried(edits, membersOf(log, [key]), membersOf(next, [key]));
    log = next;
  }
}

const events = (maxLength) =>
  fc.array(fc.tuple(fc.constantFrom(...Object.keys(EVENTS)), fc.nat(2)), { minLength: 4, maxLength });

test.each(Object.keys(WRITERS))(
  '%s: a followed folder agrees with a fresh look, and an edit stays on its rollout',
  (writer) =>
    fc.assert(
      fc.asyncProperty(events(10), (own) => play(writer, own, 4)),
      { seed: 26, numRuns: 15 },
    ),
);

test('so does a file long enough to be read on from where it stopped', () =>
  play(
    'homeMade',
    [
      ['halfLine', 1],
      ['serverAway', 1],
      ['rewrite', 1],
    ],
    1000,
  ));

test('the edit of a rollout that goes waits for it to come back', () => {
  const edits = { g: { 0: 'first', 1: 'second' } };
  const [both, one] = [{ g: ['a 0 0', 'b 0 0'] }, { g: ['b 0 0'] }];
  const parked = carried(edits, both, one);
  expect([parked.g[0], parked.g[1], carried(parked, one, both)]).toEqual(['second', undefined, edits]);
});
