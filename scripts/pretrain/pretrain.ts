/** Follows a recipe on the lab's own learner. */
import { deriveSeed, Rng } from '../../src/core/rng';
import { BASES, loadBase } from '../../src/policies/language/bases';
import { packContexts, type Context, type Contexts } from '../../src/policies/language/contexts';
import { learning } from '../../src/policies/language/learning';
import { LANGUAGE_POLICY, randomWeights, type Architecture } from '../../src/policies/language/model';
import { Tokenizer, vocabularyOf } from '../../src/policies/language/tokenizer';
import { Runner } from '../../src/rollouts/runner';
import { trainable } from '../../src/training/learner/adam';
import { imitate } from '../../src/training/learner/imitate';
import { presetConfig } from '../../src/training/presets';
import { diskMemo } from '../experiments/cache';
import { demonstrate, type Subject } from './demonstrations';
import type { Phase, Recipe, Topic, Trunk } from './recipes/recipe';

const SEED = 1;
const WARM_UP = { fromRandom: 50, fromTrained: 10 };

export interface Pretrained {
  architecture: Architecture;
  weights: Float32Array;
  tokens: number;
}

async function subjectOf([preset, changes, createTeacher]: Topic): Promise<Subject> {
  const { environmentSet } = await Runner.load({ config: presetConfig(preset, changes) });
  return { world: environmentSet.environments[0].world, tasks: environmentSet.tasks, createTeacher };
}

/** Each call of the result gives one step's examples. */
async function examplesOf(
  { topics, manner }: Phase,
  { words }: Architecture,
  rng: Rng,
  count = 64,
): Promise<() => Promise<Contexts>> {
  const subjects = await Promise.all(topics.map(subjectOf));
  const tokenizer = new Tokenizer(words);
  return async () => {
    const contexts: Context[] = [];
    for (let turn = 0; contexts.length < count; turn++)
      contexts.push(
        ...(await demonstrate(subjects[turn % subjects.length], manner, tokenizer, rng)).contexts,
      );
    return packContexts(contexts);
  };
}

async function startOf({ from, phases }: Recipe, rng: Rng): Promise<Pretrained> {
  if (typeof from === 'string') return { ...BASES[from], weights: (await loadBase(from)).weights };
  if ('recipe' in from) return cachedTrunk(from);
  const subjects = await Promise.all(phases.at(-1)!.topics.map(subjectOf));
  const architecture = { words: vocabularyOf(subjects.flatMap(({ world }) => world.brief!.words)), ...from };
  return { architecture, weights: randomWeights(architecture, rng), tokens: 0 };
}

/** The key holds a sample of each phase's examples, so a change to a teacher or a task makes the trunk again. */
async function cachedTrunk({ name, recipe }: Trunk): Promise<Pretrained> {
  const rng = new Rng(SEED);
  const start = await startOf(recipe, rng);
  const samples = [];
  for (const phase of recipe.phases) samples.push(await (await examplesOf(phase, start.architecture, rng))());
  const trunk = await diskMemo.value({ name, recipe, start, samples }, async () => {
    const made = await pretrain(name, recipe);
    return { ...made, weights: [...made.weights] };
  });
  return { ...trunk, weights: Float32Array.from(trunk.weights) };
}

export async function pretrain(name: string, recipe: Recipe): Promise<Pretrained> {
  const rng = new Rng(deriveSeed(SEED, name));
  const { architecture, weights, tokens: inherited } = await startOf(recipe, rng);
  const warmUp = inherited > 0 ? WARM_UP.fromTrained : WARM_UP.fromRandom;
  let state = trainable({ kind: LANGUAGE_POLICY, ...architecture, weights });
  let tokens = inherited;

  for (const phase of recipe.phases) {
    const nextExamples = await examplesOf(phase, architecture, rng, recipe.contextsPerStep);
    const [from, to] = phase.learningRate;
    for (let step = 0; step < phase.steps; step++) {
      const examples = await nextExamples();
      const learningRate =
        (from + ((to - from) * step) / phase.steps) * Math.min(1, (state.steps + 1) / warmUp);
      const descended = await imitate(learning, state, examples, {
        steps: 1,
        learningRate,
        maxGradientNorm: 1,
      });
      state = descended.state as typeof state;
      tokens += examples.tokens.length;
      if (state.steps % 100 === 0)
        console.error(
          `${name}  step ${state.steps}  tokens ${tokens}  loss ${descended.report.loss.toFixed(3)}`,
        );
    }
  }
  return { architecture, weights: state.network.weights, tokens };
}
