/** Makes a base model on the lab's own learner, and writes it beside its card: `npm run pretrain -- notes`. */
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { Argument, program } from 'commander';
import { deriveSeed, Rng } from '../../src/core/rng';
import type { Card } from '../../src/policies/language/bases';
import { packContexts, type Context } from '../../src/policies/language/contexts';
import { learning } from '../../src/policies/language/learning';
import { LANGUAGE_POLICY, randomWeights } from '../../src/policies/language/model';
import { Tokenizer, vocabularyOf } from '../../src/policies/language/tokenizer';
import { startBackend } from '../../src/training/backend';
import { trainable } from '../../src/training/learner/adam';
import { imitate } from '../../src/training/learner/imitate';
import { presetConfig } from '../../src/training/presets';
import { Arena } from '../../src/rollouts/arena';
import { demonstrate, type Subject } from './demonstrations';
import { CONTEXTS_PER_STEP, RECIPES, SEED, SIZE, type Topic } from './recipes';

const WARM_UP = 50;

async function subjectOf([preset, changes, createTeacher]: Topic): Promise<Subject> {
  const { course } = await Arena.load({ config: presetConfig(preset, changes) });
  return { world: course.environments[0].world, tasks: course.tasks, createTeacher };
}

async function pretrain(name: string, { out }: { out: string }): Promise<void> {
  await startBackend('wasm');
  const { layers, context, phases } = RECIPES[name];
  const all = await Promise.all(phases.at(-1)!.topics.map(subjectOf));
  const architecture = {
    words: vocabularyOf(all.flatMap(({ world }) => world.brief!.words)),
    layers,
    ...SIZE,
    context,
  };
  const tokenizer = new Tokenizer(architecture.words);
  const rng = new Rng(deriveSeed(SEED, name));
  let state = trainable({
    kind: LANGUAGE_POLICY,
    ...architecture,
    weights: randomWeights(architecture, rng),
  });
  let tokens = 0;

  for (const {
    topics,
    steps,
    learningRate: [from, to],
    manner,
  } of phases) {
    const subjects = await Promise.all(topics.map(subjectOf));
    for (let step = 0; step < steps; step++) {
      const contexts: Context[] = [];
      for (let turn = 0; contexts.length < CONTEXTS_PER_STEP; turn++)
        contexts.push(
          ...(await demonstrate(subjects[turn % subjects.length], manner, tokenizer, rng)).contexts,
        );
      const examples = packContexts(contexts);
      const learningRate = (from + ((to - from) * step) / steps) * Math.min(1, (state.steps + 1) / WARM_UP);
      const descended = await imitate(learning, state, examples, {
        steps: 1,
        learningRate,
        maxGradientNorm: 1,
      });
      state = descended.state as typeof state;
      tokens += examples.tokens.length;
      if (state.steps % 100 === 0)
        console.error(`step ${state.steps}  tokens ${tokens}  loss ${descended.report.loss.toFixed(3)}`);
    }
  }

  const bytes = Buffer.from(state.network.weights.buffer);
  const card: Card = { architecture, sha256: createHash('sha256').update(bytes).digest('hex'), tokens };
  writeFileSync(`${out}/${name}.card.data.json`, JSON.stringify(card));
  writeFileSync(`${out}/${name}.weights.data.json`, JSON.stringify(bytes.toString('base64')));
  console.log(`${name}: ${state.network.weights.length} weights, ${tokens} tokens, sha256 ${card.sha256}`);
}

await program
  .name('npm run pretrain --')
  .addArgument(new Argument('<base>').choices(Object.keys(RECIPES)))
  .option('--out <folder>', 'where to write it', 'src/policies/language/bases')
  .action(pretrain)
  .parseAsync();
