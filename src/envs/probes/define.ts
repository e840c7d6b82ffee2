import type * as z from 'zod';
import { deriveSeed } from '../../core/rng';
import { integerSetting, numberSetting } from '../../core/settings';
import { defineEnvironment, type Environment } from '../contract';
import { ACTION_NAMES, type Probe } from './probe';

export function defineProbe<Options extends z.ZodObject>(
  described: Pick<Environment<Options>, 'title' | 'summary' | 'options'>,
  create: (options: z.output<Options>) => Probe,
): Environment<Options> {
  return defineEnvironment({
    ...described,
    isProbe: true,
    load: async (options) => (await import('./world')).probeWorld(create(options)),
  });
}

/** The action that matters in a state. It looks random, and is the same in every run. */
export function markedAction(state: number, actions: number): number {
  return deriveSeed(0, 'probe', state) % actions;
}

export const actionsSetting = (initial: number): z.ZodDefault<z.ZodNumber> =>
  integerSetting({
    title: 'Actions',
    help: 'How many actions there are to choose from on each turn.',
    min: 2,
    max: ACTION_NAMES.length,
    initial,
  });

export const horizonSetting = (initial: number): z.ZodDefault<z.ZodNumber> =>
  integerSetting({ title: 'Horizon', help: 'How many turns a task has.', min: 2, max: 96, initial });

export const noiseSetting = (help: string, initial: number): z.ZodDefault<z.ZodNumber> =>
  numberSetting({ title: 'Noise', help, max: 10, initial });
