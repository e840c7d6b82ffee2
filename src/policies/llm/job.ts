/** Who plays a run and within what limits. It holds keys, so it is never stored with the run. */
import { inPlace, InputError } from '../../core/errors';
import { readConnection, type Connection } from './connection';
import { limitOptions, type Limits } from './limits';
import { checkPrompts, type Prompting } from './prompts';

export interface Job extends Prompting {
  policy: Connection;
  judge?: Connection;
  limits: Limits;
}

/** The job as it will be sent. Throws an InputError for the first mistake in it. */
export function readJob({ policy, judge, prompts, limits, temperature }: Job): Job {
  checkPrompts(prompts);
  if (temperature !== undefined && !(temperature >= 0 && temperature <= 2))
    throw new InputError('The temperature must be a number from 0 to 2.');
  const { error } = limitOptions.safeParse(limits);
  if (error) throw new InputError(`${error.issues[0].path.join('.')} ${error.issues[0].message}.`);
  return {
    policy: readConnection(policy),
    judge: judge && inPlace('The judge: ', () => readConnection(judge)),
    prompts,
    limits,
    temperature,
  };
}
