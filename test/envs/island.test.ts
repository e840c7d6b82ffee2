import { expect, test } from 'vitest';
import { islandTeacher } from '../../scripts/pretrain/island';
import { mean, range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { ANIMALS, PLACES } from '../../src/envs/island/tasks';
import { createIsland } from '../../src/envs/island/world';
import { presetConfig } from '../../src/training/presets';

const page = [
  { tag: 'off', place: 'bay' },
  { tag: 'deep', place: 'cave' },
  { tag: 'top', place: 'reef' },
];
const TASK = {
  answers: ANIMALS.slice(0, 12),
  strangers: ANIMALS.slice(12),
  links: [[{ tag: 'top', place: 'lake' }], ...Array(11).fill(page)],
};

function play(task, turns: number, reply: (seen, context) => string) {
  const { brief, start } = createIsland(turns);
  const game = start(task);
  const played = [];
  for (let turn = 0; turn < turns && !played.at(-1)?.stop; turn++) {
    const context = { turn, stepLimit: turns, mustAnswer: turn === turns - 1 };
    const seen = game.observe();
    const step = game.step(brief.parse(reply(seen, context), seen));
    played.push({ read: brief.observation(seen, context), ...step, board: game.board() });
  }
  return { played, metrics: game.metrics() };
}

test('a search of each kind, and the score, by hand', () => {
  const replies = ['search lake', 'search cave', 'search bay', 'search wood', 'Search Reef', 'search cave'];
  const { played, metrics } = play(
    TASK,
    7,
    (_, { turn }) => replies[turn] ?? 'answer ant, cat, cat, dog, mole',
  );
  expect(played.map(({ read }) => read.replace(' off bay deep cave top reef', ' …'))).toEqual([
    'top lake',
    'ant bat …',
    'cat …',
    'mole …',
    'nothing …',
    'ant bat …',
    'dog now',
  ]);
  expect(played.slice(0, 6).map(({ signals }) => [signals.found.join(), signals.stalled])).toEqual([
    ['ant,bat', false],
    ['cat', false],
    ['', true],
    ['', true],
    ['ant,bat', true],
    ['dog', false],
  ]);
  expect(played[1].board).toMatchObject({ taken: 'deep', offered: page, results: [{ answers: [2] }] });
  // 3 of 4 names are right, of 12 answers: F1 = 2 × 3 / (4 + 12).
  expect(played[6]).toMatchObject({ stop: 'failure', board: { named: [0, 2, 3], wrong: ['mole'] } });
  expect(played[6].reward).toBeCloseTo(0.375);
  expect(metrics).toMatchObject({ precision: 0.75, recall: 0.25, headRecall: 0.5, tailRecall: 0.2 });
});

test.each([
  ['search lake', 'a search on the last turn'],
  ['ant bat', 'names with no verb'],
])('"%s" is a malformed answer: %s', (last) => {
  const { played } = play(TASK, 2, (_, { turn }) => (turn === 0 ? 'search lake' : last));
  expect(played[1]).toMatchObject({ reward: 0, signals: { badFormat: true } });
});

test('what is on the page is enough for a full score, and a teacher who shuns deep links misses the tail', () => {
  const rng = new Rng(1);
  const scores = (deep: number) =>
    createIsland(12)
      .createTasks(rng, 200, 'test')
      .map((task) => play(task, 12, islandTeacher({ deep, stop: 0 })(undefined, [], rng).reply).metrics);
  expect(new Set(scores(1).map(({ f1 }) => f1))).toEqual(new Set([1]));
  expect(mean(scores(0.1).map(({ tailRecall }) => tailRecall))).toBeCloseTo(0.1, 1);
});

test('neither the place of a link nor its position tells its tag', () => {
  const pages = createIsland(12)
    .createTasks(new Rng(1), 600, 'train')
    .flatMap(({ links }) => links.slice(1));
  const deepShare = (links) => mean(links.map(({ tag }) => Number(tag === 'deep')));
  for (const position of range(3))
    expect(deepShare(pages.map((links) => links[position]))).toBeCloseTo(1 / 3, 1);
  for (const place of PLACES)
    expect(deepShare(pages.flat().filter((link) => link.place === place))).toBeCloseTo(1 / 3, 1);
});

test("the preset has the paper's α, β, λ, c, γ and group size", () => {
  expect(presetConfig('lm-spader-search')).toMatchObject({
    rewards: { discovery: 1, novelty: 4, noveltyDecay: 1, toolCost: 0.01, outcome: 1 },
    credit: { estimator: 'spa', gamma: 0.9 },
    batch: { rollouts: 16 },
  });
});
