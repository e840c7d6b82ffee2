/** A user's module as a host. Each open game has an instance of the module to itself, so its variables are its own. */
import { InputError, messageOf, ServiceError } from '../../core/errors';
import { parseWithSpecials, SPECIALS_BY_NAME } from '../../core/specials';
import { MOST_TURNS, type Host } from './host';

export type Call = 'describe' | 'start' | 'step' | 'close';

/** The source of a function from the default export to `(call, given) => Promise<JSON>`. It runs beside the user's code. */
export const HARNESS = `(own) => {
  let game;
  const calls = {
    describe: () => ({ name: own?.name, turnLimit: own?.turnLimit, start: typeof own?.start }),
    async start(seed) {
      game = undefined;
      game = await own.start(seed);
      if (typeof game !== 'object' || !game) return game;
      const { observation, rules = own.rules, state, goldCount } = game;
      return { observation, rules, state, goldCount, step: typeof game.step };
    },
    step: (reply) => game.step(reply),
    close: async () => void (await game?.close?.()),
  };
  return async (call, given) => JSON.stringify([await calls[call](given)], ${SPECIALS_BY_NAME});
}`;

export interface Instance {
  /** Calls the harness. A throw or a hang rejects, with the cause and line. */
  call(call: Call, given?: string | number): Promise<string>;
  release(): void;
}

const FORM =
  'Your environment must be a module like: export default { name, turnLimit, start(seed) { return { observation, step }; } }';

export async function describeModule(instance: Instance): Promise<{ name?: string; turnLimit: number }> {
  const text = await instance.call('describe').finally(() => instance.release());
  const [{ name, turnLimit, start }] = parseWithSpecials(text) as [Record<string, unknown>];
  if (start !== 'function') throw new InputError(FORM);
  if (
    typeof turnLimit !== 'number' ||
    !Number.isInteger(turnLimit) ||
    turnLimit < 1 ||
    turnLimit > MOST_TURNS
  )
    throw new InputError(`Your environment's turnLimit must be a whole number from 1 to ${MOST_TURNS}.`);
  return { name: typeof name === 'string' && name.trim() ? name.slice(0, 100) : undefined, turnLimit };
}

function unscored(error: unknown): never {
  throw new ServiceError(messageOf(error));
}

export function moduleHost(take: () => Promise<Instance>): Host {
  return async (seed) => {
    const instance = await take().catch(unscored);
    const call = (name: Call, given?: string | number): Promise<unknown> =>
      instance.call(name, given).then((text) => (parseWithSpecials(text) as unknown[])[0], unscored);
    // The rollout is over by then, so a fault in closing changes nothing.
    const close = (): void =>
      void call('close')
        .catch(() => {})
        .then(() => instance.release());
    try {
      const opening = (await call('start', seed)) as { step?: string } | undefined;
      if (opening?.step !== 'function')
        throw new ServiceError(
          "Your environment's start must return { observation, step }, where step is a function.",
        );
      return { opening, step: (reply) => call('step', reply), close };
    } catch (error) {
      close();
      throw error;
    }
  };
}
