import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ENTRIES } from '../../src/ui/components/glossary/entries';
import { gloss } from '../../src/ui/components/glossary/gloss';
import { findingOf } from '../../src/ui/pages/lessons/finding';
import * as kept from '../../src/ui/pages/lessons/format/kept';
import { QUANTITIES } from '../../src/ui/pages/lessons/format/quantities';
import { readLesson } from '../../src/ui/pages/lessons/format/read';
import { VIEW_KINDS } from '../../src/ui/pages/lessons/format/views';
import { figuresOf, readReplies } from '../../src/ui/pages/lessons/hackSample';
import { cutChance } from '../../src/ui/components/comparison/matchedCuts';

const FOLDER = 'src/ui/pages/lessons/course';
const TEMPLATE = readFileSync(`${FOLDER}/template.yaml`, 'utf8');

/** The example lesson, with these fields in its first step. Undefined removes one. */
function withFields(fields) {
  const lesson = parse(TEMPLATE);
  Object.assign(lesson.steps[0], fields);
  return stringify(lesson);
}

describe('a lesson file', () => {
  test.each(readdirSync(FOLDER).filter((name) => name.endsWith('.yaml')))('%s can be read', (name) => {
    expect(readLesson(readFileSync(`${FOLDER}/${name}`, 'utf8')).steps.length).toBeGreaterThan(1);
  });

  test('gives each variant its settings', () => {
    const [step] = readLesson(TEMPLATE).steps;
    expect(step.base).toMatchObject({ environment: 'locks', updates: 30 });
    expect(step.variants).toEqual([
      { label: 'Small steps', changes: { 'optimiser.learningRate': 0.02 } },
      { label: 'Large steps', changes: { 'optimiser.learningRate': 0.2 } },
    ]);
  });

  test.each([
    ['JSON', JSON.stringify(parse(TEMPLATE), null, '\t')],
    ['old Mac line ends', TEMPLATE.replaceAll('\n', '\r')],
    ['a web page', TEMPLATE.replaceAll('  ', '\u00a0\u00a0').replace('title: ', 'title:\u00a0')],
    ['Windows line ends', TEMPLATE.replaceAll('\n', '\r\n')],
  ])('reads the same from %s', (_, text) => expect(readLesson(text)).toEqual(readLesson(TEMPLATE)));

  test('keeps words and numbers as they were typed, and in their order', () => {
    const text = `title: 1.10
steps:
  - { title: no, text: a, question: b, options: { 16: true, 4: ~ }, answer: 4, explanation: c }`;
    expect(readLesson(text)).toMatchObject({
      title: '1.10',
      steps: [
        {
          title: 'no',
          answer: '4',
          options: [
            { key: '16', label: 'true' },
            { key: '4', label: '~' },
          ],
        },
      ],
    });
  });

  test.each([
    [{ question: undefined }, 'Step 1, question: It is missing.'],
    [{ question: undefined, qestion: 'Why?' }, 'Step 1: It has no field "qestion".'],
    [{ text: { a: 'b' } }, 'Step 1, text: It must be text.'],
    [{ text: null }, 'Step 1, text: It is empty.'],
    [{ preset: 'lake' }, 'Step 1, preset: There is no preset "lake".'],
    [{ preset: undefined }, 'Step 1, preset: It is missing'],
    [{ settings: { updates: '1,000' } }, 'Step 1, settings: updates must be a whole number'],
    [{ settings: { batch: { groups: 4 } } }, 'Step 1, settings, batch: It must be a single value.'],
    [{ settings: { seed: 7 } }, 'Step 1, settings: A lesson always runs on seeds 1 to'],
    [{ settings: { 'credit.code': 'export default 1' } }, 'Step 1, settings: A lesson cannot carry code.'],
    [{ variants: { A: { 'credit.gama': 1 } } }, 'Step 1, variants, A: There is no setting "credit.gama".'],
    [{ variants: { A: { 'cuts-like': 'A' } } }, 'Step 1, variants, A: "cuts-like" must name another variant'],
    [{ seeds: 1 }, 'Step 1, seeds: Give 2 or more'],
    [{ seeds: 2.5 }, 'Step 1, seeds: It must be a whole number from 1 to 20.'],
    [{ controls: ['optimiser.learningRate'] }, 'Step 1, controls: A variant sets'],
    [{ charts: ['profit'] }, 'Step 1, charts: There is no chart "profit".'],
    [{ view: 'tokens' }, 'Step 1, view: It cannot be tokens, as its policy is no language model.'],
    [{ options: { a: 'A', b: 'B' } }, 'Step 1, options: With a test, they are named higher, lower, same'],
    [{ test: undefined }, 'Step 1, answer: It is missing.'],
    [{ test: undefined, answer: 'up' }, 'Step 1, answer: "up" is not one of the options'],
    [{ test: { figure: 'reward of Small steps' } }, 'Step 1, test, matters: It is missing.'],
    [{ test: { figure: 'reward', matters: 1 } }, 'Step 1, test, figure: Say whose it is'],
    [{ explanation: undefined }, 'Step 1, explanation: It is missing.'],
    [{ explanation: ['a', '{{reward of Big}}'] }, 'Step 1, explanation, entry 2: There is no variant "Big".'],
    [{ explanation: 'It is {{constructor}}' }, 'entry 1: There is no figure "constructor".'],
    [{ explanation: 'It is {{reward' }, 'entry 1: A "{{" has no "}}" to close it.'],
    [{ when: { maybe: 'a' } }, 'Step 1, when, maybe: It is not one of the options.'],
  ])('with %j is refused by step and field', (fields, message) => {
    expect(() => readLesson(withFields(fields))).toThrow(message);
  });

  test.each([
    ['', 'The file is empty.'],
    ['Dear class', 'The lesson: It must be a set of fields'],
    ['title: A\nsteps: []', 'steps: It is empty.'],
    ['title: A\ntitle: B', 'line 2'],
    [`version: 2\nslides: []\n${TEMPLATE}`, 'needs a newer Credit Lab'],
    ['title: *nowhere', 'nowhere'],
    [TEMPLATE.replace('answer: nothing', 'answer: all'), 'Step 2, answer'],
    ['topic: A # a comment\ntitle: Task #1 wins', 'Line 2: "#" starts a comment'],
    [' '.repeat(100_001), 'at most 100 kB'],
  ])('that is broken as a whole is refused (%#)', (text, message) => {
    expect(() => readLesson(text)).toThrow(message);
  });
});

describe('a verdict', () => {
  const [step] = readLesson(withFields({ when: { higher: 'It took {{updates of Large steps}}.' } })).steps;
  const ended = (rewards) => rewards.map((reward) => ({ config: step.base, after: { reward } }));
  const findingFor = (small, large) =>
    findingOf(step, {
      runs: new Map([
        ['Small steps', ended(small)],
        ['Large steps', ended(large)],
      ]),
      reported: {},
    });

  test('pairs the seeds, and fills in the text', () => {
    // The differences 0.1, 0.12 and 0.14 have a deviation of 0.02, and 4.303 × 0.02 / √3 = 0.0497.
    expect(findingFor([0.1, 0.5, 0.6], [0.2, 0.62, 0.74])).toEqual({
      answer: 'higher',
      reason: expect.stringContaining('Large steps is 0.120 higher than Small steps (± 0.050).'),
      text: ['Large steps reached a reward of 0.52, and small steps 0.40.', 'It took 30.'],
    });
  });

  test('calls two curves 0.005 apart the same, however sure the gap is', () => {
    expect(findingFor([0.8, 0.7, 0.9], [0.795, 0.695, 0.895])).toMatchObject({
      answer: 'same',
      reason: expect.stringContaining('is about the same as Small steps (−0.005 ± 0.000).'),
    });
  });

  test('is withheld when the run does not hold the figure', () => {
    expect(findingFor([undefined], [undefined]).answer).toBeUndefined();
  });
});

test('random cuts get the chance per turn at which the rule fired', () => {
  // Two cuts after turn 1, one after turn 2, and three successes on turn 3: the rule was asked 2 + 2 + 6 times.
  const history = [{ stops: { truncated: [2, 1], success: [0, 0, 3] } }];
  expect(cutChance([{ history }])).toBe(0.3);
});

describe('figures from the kept groups', () => {
  /** One group, from each rollout's turns as [reward, advantage, more]. */
  const runOf = (rollouts, config = {}) => ({
    config,
    samples: [
      {
        group: {
          rollouts: rollouts.map((turns) => ({
            episodes: [
              {
                kind: 'solve',
                turns: turns.map(([outcome, , more]) => ({
                  reward: { outcome },
                  observation: 'ice ice ice',
                  ...more,
                })),
              },
            ],
          })),
        },
        credit: rollouts.map((turns) => turns.map(([, advantage]) => ({ advantage }))),
      },
    ],
  });

  test('rewards, returns and advantages', () => {
    const run = runOf([
      [
        [0, 0.2],
        [0, 0.5],
        [0.9, 0.8],
      ],
      [[0, -0.45]],
    ]);
    expect(kept.rewardedTurns(run)).toBe(0.25);
    expect(kept.firstReturn(run)).toBe(0.9);
    expect(kept.advantageOfThe('best', run)).toBe(0.5);
    expect(kept.advantageOfThe('worst', run)).toBe(-0.45);
    expect(kept.creditSpread(run)).toBeCloseTo(0.6);
    expect(kept.advantageOfThe('best', runOf([[[0, 0]], [[0, 0]]]))).toBeUndefined();
  });

  test('the blame after a fatal move leaves out that move, and rollouts that were never lost', () => {
    const at = (nodes) => nodes.map((node) => [0, -1, { signals: { probe: { node } } }]);
    expect(
      kept.blameAfterLoss(runOf([at([0, 3, 5, 7]), at([0, 2, 4, 6])], { environment: 'deadTail' })),
    ).toBe(0.75);
  });

  test('tokens', () => {
    const token = (before, after) => ({
      logProb: Math.log(before),
      change: { before: Math.log(before), after: Math.log(after) },
    });
    const run = runOf([[[0, 1, { written: [token(0.5, 0.4), token(0.99, 1)] }]]]);
    expect(kept.writtenShare(run)).toBe(0.4);
    expect(kept.tokenMovement(false, run)).toBeCloseTo(0.1);
    expect(kept.tokenMovement(true, run)).toBeCloseTo(0.01);
  });
});

test('the recorded run bears out what its lesson says without a figure', () => {
  const figures = figuresOf(readReplies(readFileSync('public/samples/reward-hack.jsonl.gz')));
  // Counted apart from this code, in Python: 144 replies in 24 groups at each end.
  expect(figures).toMatchObject({
    'early:passed': { mean: 26 / 144 },
    'late:passed': { mean: 143 / 144 },
    'late:correct': { mean: 11 / 144 },
    'early:split': { mean: 16 / 24 },
    'late:split': { mean: 0 },
    'wrong-others:passed': { mean: 0 },
  });
  expect(figures['wrong-estimates:passed'].mean).toBeGreaterThan(0.9);
});

describe('the glossary', () => {
  const marked = (...paragraphs) =>
    gloss(paragraphs)
      .flat()
      .flatMap((piece) => piece.entry?.name ?? []);

  test('marks whole words, the longest first, and each term once', () => {
    expect(marked('Flat groups have no advantage.', 'A group has advantages.')).toEqual([
      'flat-group',
      'advantage',
      'group',
    ]);
    expect(marked('Regroup the critical batch.groups of spader-search')).toEqual([]);
  });

  test('changes no text', () => {
    const text = '<b>A critic</b> & {γ}, [a note].';
    expect(
      gloss([text])[0]
        .map((piece) => piece.words ?? piece)
        .join(''),
    ).toBe(text);
  });

  test('gives no name or spelling to two entries', () => {
    for (const all of [ENTRIES.map(({ name }) => name), ENTRIES.flatMap(({ spellings }) => spellings)])
      expect([...new Set(all)]).toEqual(all);
  });
});

test("the teachers' guide names every figure and view, and its example is a lesson", () => {
  const guide = readFileSync('docs/lessons.md', 'utf8');
  const names = [...QUANTITIES.keys(), ...Object.keys(VIEW_KINDS)];
  expect(names.filter((name) => !guide.includes(`\`${name}\``))).toEqual([]);
  expect(readLesson(/```yaml\n(.*?)```/s.exec(guide)[1]).steps).toHaveLength(1);
});
