import { evaluateContender, evaluationConfig } from '../experiments/transfer';
import { InputError } from '../core/errors';
import { withUsual } from '../training/config/edit';
import { train as trainRun } from '../training/loop';
import { presetConfig } from '../training/presets';
import { readRunFile, writeRunFile } from '../training/runFile';
import { backendReady } from './backend';
import type { Evaluation, Setting, Trained, Update } from './types';

/** Only what the library promises, so that nobody comes to depend on more. */
function promised({ reward, turns, successByPosition, rewardByPosition, metrics }: Evaluation): Evaluation {
  return { reward, turns, ...(successByPosition && { successByPosition, rewardByPosition }), metrics };
}

export async function train(
  preset: string,
  settings: Record<string, Setting>,
  onUpdate?: (update: Update) => void,
): Promise<Trained> {
  const config = presetConfig(preset, withUsual(settings));
  await backendReady();
  const run = await trainRun(
    { config },
    {
      withSamples: true,
      onUpdate: ({ metrics: { update, reward } }) => onUpdate?.({ update, reward }),
    },
  );
  return { before: promised(run.before), after: promised(run.after), runFile: writeRunFile(run) };
}

export async function evaluate(runFile: string, settings: Record<string, Setting>): Promise<Evaluation> {
  const { config, dataset, checkpoint } = await readRunFile(runFile);
  if (!checkpoint) throw new InputError('This run holds no weights to evaluate.');
  const setup = { config: evaluationConfig(config, settings), dataset };
  await backendReady();
  const policies = { base: checkpoint.base, trained: checkpoint.policy.network };
  return promised(await evaluateContender('trained', setup, policies));
}
