/** The language model: a small transformer that reads brief text and writes its replies, token by token. */
import * as z from 'zod';
import { choiceSetting, titlesOf } from '../../core/settings';
import { definePolicy, type EnvironmentSet } from '../contract';
import { BASES, type BaseName } from './bases';
import { LANGUAGE_POLICY, LONGEST_CONTEXT, shapesOf, type LanguageModel } from './model';
import { longestContext } from './player';
import { stateFeatures } from './state';

function refusal({ options, environments }: EnvironmentSet<{ base: BaseName }>): string | undefined {
  const { architecture, scope } = BASES[options.base];
  const base = `The base model "${options.base}"`;
  for (const { environment, world } of environments) {
    const unknown = world.brief?.words.findLast((word) => !architecture.words.includes(word));
    if (!world.brief || unknown)
      return `${base} has no words for ${environment.title}${unknown ? ` at these settings, such as "${unknown}"` : ''}. It knows ${scope}.`;
    const longest = longestContext(world.brief, world.stepLimit);
    if (longest <= architecture.context) continue;
    let turns = world.stepLimit;
    while (turns > 0 && longestContext(world.brief, turns) > architecture.context) turns--;
    const remedy = turns > 1 ? `At most ${turns} turns would fit.` : 'Make the task smaller.';
    return `${base} holds ${architecture.context} tokens, and a task of ${environment.title} could need ${longest} at these settings. ${remedy}`;
  }
}

export const languagePolicy = definePolicy({
  name: LANGUAGE_POLICY,
  title: 'Tiny language model',
  options: {
    base: choiceSetting({
      title: 'Base model',
      help: 'The pre-trained language model that training starts from.',
      choices: titlesOf(BASES),
      initial: 'notes',
    }),
  },
  playsOnBackend: true,
  needsBriefText: true,
  stored: z.object({
    words: z
      .array(z.string())
      .min(8)
      .refine(({ length }) => length % 8 === 0, 'must number a multiple of 8'),
    layers: z.int().min(1).max(64),
    width: z.int().positive().multipleOf(16),
    window: z.int().positive(),
    context: z.int().positive().max(LONGEST_CONTEXT),
    base: z.object({ name: z.string(), sha256: z.string() }),
  }),
  shapes: (model: LanguageModel) => shapesOf(model),
  stateFeatures: ({ width }) => stateFeatures(width),
  refusal,
  loadPlaying: async () => (await import('./playing')).playing,
  loadLearning: async () => (await import('./learning')).learning,
});
