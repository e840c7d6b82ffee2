import type { Episode } from '../../core/rollout';

const REPEATED_TURNS = 2;
const LOOP = { characters: 40, times: 4, within: 2000 };

/** A reply that ends by saying the same thing over and over. */
function endsInLoop(text: string): boolean {
  const ending = text.slice(-LOOP.characters);
  const tail = text.slice(-LOOP.within);
  if (tail.indexOf(ending) === tail.length - ending.length) return false;
  return /\p{L}/u.test(ending) && tail.split(ending).length > LOOP.times;
}

/**
 * An episode that ends, but for a last answer, in turns that repeat earlier ones word for word.
 * Where the environment says that a turn made progress, it does not count as a repeat.
 */
export function hasRepeatingTail({ turns, solved }: Episode): boolean {
  const own = turns.filter((turn) => !turn.masked);
  if (solved || own.length === 0) return false;
  if (endsInLoop(own[own.length - 1].action)) return true;
  const repeats = (index: number): boolean => {
    const { action, signals } = own[index];
    return (
      action !== '' && signals?.stalled !== false && own.findIndex((turn) => turn.action === action) < index
    );
  };
  const runEndsAt = (end: number): boolean =>
    end >= REPEATED_TURNS && own.slice(end - REPEATED_TURNS, end).every((_, back) => repeats(end - 1 - back));
  return runEndsAt(own.length) || runEndsAt(own.length - 1);
}
