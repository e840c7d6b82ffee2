import { beforeAll, expect, test } from 'vitest';
import { rolloutReward, turnsOf } from '../../src/core/rollout';
import { playPerson } from '../../src/training/players/person';
import { formsIn, openForms, shortcutsOf, typedReply } from '../../src/policies/person/forms';
import { startBackend } from '../../src/training/backend';
import { presetConfig } from '../../src/training/presets';
import { Runner } from '../../src/rollouts/runner';
import { trainingSpecs } from '../../src/training/specs';

beforeAll(() => startBackend('cpu'));

const click =
  (label) =>
  ({ choices }) =>
    choices.find((choice) => choice.label === label).reply;
const enter =
  (typed) =>
  ({ rollout, choices, mustAnswer }) => {
    const forms = formsIn(rollout.episodes[0].rules);
    return typedReply(openForms(forms, mustAnswer)[0], typed, shortcutsOf(forms, choices));
  };

async function play(preset, changes, moves) {
  const config = presetConfig(preset, { seed: 1, 'policy.imitationSteps': 0, ...changes });
  let turn = 0;
  const { samples } = await playPerson(
    { setup: { config }, label: 'You', update: 1 },
    async (question) => moves[turn++]?.(question) ?? '',
  );
  return samples[0].group.rollouts[0];
}

// With seed 1 the secret is 245, and the rule orders an answer after the guess 123.
test.each([
  ['clicks', 'full', [click('123'), click('245')]],
  ['Enter', 'full', [enter('123'), enter('245')]],
  ['clicks', 'brief', [click('ask 1 2 3'), click('answer 2 4 5')]],
  ['Enter', 'brief', [enter('123'), enter('2 4 5')]],
  ['whole replies', 'brief', [enter('ask 1 2 3'), enter('answer 2 4 5')]],
])('on the last turn, %s in %s text give an answer', async (_, textStyle, moves) => {
  expect(rolloutReward(await play('t3-numbers', { textStyle }, moves))).toBe(1);
});

// With seed 1 a row of four is a wire, two capacitors and a broken resistor.
test('where a question takes no verb, Enter asks it as it was typed', async () => {
  const moves = [
    enter('volts'),
    enter('tap'),
    click('farads'),
    enter('farads'),
    enter('ohms'),
    enter('answer 4'),
  ];
  const rollout = await play('lm-t3-traps', { 'policy.kind': 'features', 'faults.parts': 4 }, moves);
  expect(turnsOf(rollout).at(-1).observation).toBe('4:broken resistor');
  expect(rolloutReward(rollout)).toBe(1);
});

test.each(['full', 'brief'])(
  'a 2 that is typed on the lake in %s text is the second direction',
  async (textStyle) => {
    const [{ action }, next] = turnsOf(
      await play('cod-lake', { textStyle, 'sequence.tasks': 1 }, [enter('2')]),
    );
    expect(action).toBe(textStyle === 'full' ? '<answer>Direction 2</answer>' : '2');
    expect(next).toBeDefined();
  },
);

test.each([
  ...['t3-numbers', 't3-circuits', 't3-preferences', 't3-movies', 't3-puzzles', 'spader-search'].map(
    (name) => [name, 'full'],
  ),
  ['t3-numbers', 'brief'],
  ['t3-circuits', 'brief'],
  ['lm-t3-traps', 'brief'],
  ['lm-spader-search', 'brief'],
])('%s in %s text has no digit keys, and offers no question on the last turn', async (preset, textStyle) => {
  const config = presetConfig(preset, { textStyle });
  const { world, tasks } = (await Runner.load({ config })).plan(trainingSpecs(config, { update: 0 })[0], 0);
  const first = world.start(tasks[0]).observe();
  const forms = formsIn(world.text.rules(first));
  expect(shortcutsOf(forms, world.text.choices(first)).size).toBe(0);
  expect(openForms(forms, true).map(({ tag }) => tag)).toEqual(['answer']);
  const replies = world.text.choices(first, { mustAnswer: true }).map(({ reply }) => reply);
  expect(replies.filter((reply) => !/^<?answer/.test(reply))).toEqual([]);
  expect(replies.length > 0).toBe(/numbers|movies|^lm-/.test(preset));
});
