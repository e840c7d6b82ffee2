/** Times whole updates as the page would train them: playing, credit and learning, with the same workers. */
import type { Setup } from '../rollouts/spec';
import type { Backend } from '../training/backendNames';
import { Trainer } from './trainer';

/** In milliseconds an update. The first includes compiling. */
export interface Timing {
  first: number;
  later: number;
}

const REPEAT_FOR = 700;

export async function timeBackend(
  given: Setup,
  backend: Backend['name'],
  workers: number,
  signal: AbortSignal,
): Promise<Timing> {
  signal.throwIfAborted();
  // Imitation would only delay the first update, and compile its shaders off the clock.
  const policy = { ...given.config.policy, imitationSteps: 0 };
  const setup = {
    dataset: given.dataset,
    config: { ...given.config, policy, updates: Infinity, maxTokens: 0 },
  };
  let trouble: string | undefined;
  const trainer = new Trainer({ backend, workers, onNotice: (notice) => (trouble ??= notice) });
  signal.addEventListener('abort', () => trainer.close());
  try {
    let checkpoint = await trainer.run(setup, (learner) => learner.initial());
    const time = async (milliseconds: number): Promise<number> => {
      const startedAt = performance.now();
      if (checkpoint.update === 0) await trainer.runAt(setup, checkpoint, (learner) => learner.checkSize());
      const done = await trainer.advance(setup, checkpoint, { milliseconds });
      checkpoint = done.at(-1)!.checkpoint;
      // A trainer recovers from a failure, perhaps on another backend, so that time would mislead.
      if (trouble) throw new Error(trouble.replace(/ Training continues.*/, ''));
      return (performance.now() - startedAt) / done.length;
    };
    return { first: await time(0), later: await time(REPEAT_FOR) };
  } finally {
    trainer.close();
  }
}
