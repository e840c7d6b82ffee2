/** A user's own environment. The run's dataset says which, and whoever holds the registry decides whether and where it runs. */
import * as z from 'zod';
import { InputError } from '../../core/errors';
import { defineEnvironment, type Environment, type World } from '../contract';
import { sourceOf, type Host, type Source } from './host';

const NO_SOURCE =
  'No environment is given yet. Press “Your environment” in the setup, or on the command line use --env.';

/** `hostOf` may refuse. It must neither run code nor connect until a game starts. */
export function ownEnvironment(hostOf: (source: Source) => Host | Promise<Host>): Environment {
  return defineEnvironment({
    title: 'Your own',
    summary: 'A module of yours, or an OpenEnv server. A remote LLM or a person plays it as text.',
    options: z.strictObject({}),
    stall: { window: 3, meaning: 'turns that the environment called stalled' },
    hasEntities: true,
    hasNotes: true,
    async load(_, { dataset }) {
      const source = sourceOf(dataset);
      if (!source) throw new InputError(NO_SOURCE);
      return (await import('./world')).ownWorld(await hostOf(source), source.turnLimit) as World;
    },
  });
}

/** The built-in one runs nothing. */
export const own = ownEnvironment(() => {
  throw new InputError(
    'This plays an environment of its own. That runs only where you name it with --env, or allow it in the Lab.',
  );
});
