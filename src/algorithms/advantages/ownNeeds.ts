/** What a user's estimator may ask for, and how a turn supplies it. */
import { InputError } from '../../core/errors';
import { sum } from '../../core/math';
import type { Turn } from '../../core/rollout';

const LACKS = {
  critic: 'a critic’s value',
  entropies: 'an entropy for each token',
  logprobs: 'a log-probability for each token',
};
export type OwnNeed = keyof typeof LACKS;

const OWN_NEEDS = Object.keys(LACKS) as OwnNeed[];

const STRING_OR_COMMENT = /(['"`])(?:\\.|(?!\1)[^\\\n])*\1|\/\*[^]*?\*\/|\/\/.*/g;
const NEEDS_LIST = /\bneeds['"]?\s*[:=]\s*\[([^\]]*)\]/g;

let latest = { code: '', needs: [] as OwnNeed[] };

/** Read from the text, as a config is checked and its rollouts are planned where the code may not run. */
export function needsWrittenIn(code: string): OwnNeed[] {
  if (code === latest.code) return latest.needs;
  const bare = code.replace(STRING_OR_COMMENT, (match, quote) => (quote ? match : ''));
  const listed = [...bare.matchAll(NEEDS_LIST)].map(([, list]) => list).join();
  latest = { code, needs: OWN_NEEDS.filter((need) => listed.includes(need)) };
  return latest.needs;
}

/** The `needs` that the loaded module has. */
export function checkedNeeds(needs: unknown = [], code: string): OwnNeed[] {
  if (!Array.isArray(needs))
    throw new InputError("Your estimator's needs must be a list, as in needs: ['entropies'].");
  for (const need of needs) {
    if (!OWN_NEEDS.includes(need))
      throw new InputError(
        `Your estimator needs "${String(need)}", which the lab cannot give. It can give ${OWN_NEEDS.join(', ')}.`,
      );
    if (!needsWrittenIn(code).includes(need))
      throw new InputError(
        `Your estimator needs "${need}", but its file must spell that out, as in needs: ['${need}']. The list is read before the code runs.`,
      );
  }
  return needs;
}

const entropyOf = (probabilities: number[]): number =>
  sum(probabilities.map((share) => (share > 0 ? -share * Math.log(share) : 0)));

/** From a log, from a language model's tokens, or from a policy's choices. */
const SUPPLIES = {
  critic: ({ value }: Turn) => value,
  entropies: ({ entropies, written, decisions }: Turn) =>
    entropies?.slice() ??
    written?.map(({ entropy }) => entropy) ??
    decisions?.map(({ probabilities }) => entropyOf(probabilities)),
  logprobs: ({ logprobs, written, decisions }: Turn) =>
    logprobs?.slice() ??
    written?.map(({ logProb }) => logProb) ??
    decisions?.map(({ probabilities, choice }) => Math.log(probabilities[choice])),
};

export interface Supplied {
  value?: number;
  entropies?: number[];
  logprobs?: number[];
}

/** A turn that is not the agent's own, or has no tokens, may lack them. `where` names the turn in a message. */
export function supplied(turn: Turn, needs: OwnNeed[], where: () => string): Supplied {
  const given: Record<string, unknown> = {};
  for (const need of needs) {
    const found = SUPPLIES[need](turn);
    if (found === undefined && !turn.masked && turn.tokens > 0)
      throw new InputError(`Your estimator needs "${need}", but ${where()} lacks ${LACKS[need]}.`);
    if (need === 'critic') given.value = found ?? 0;
    else given[need] = found ?? [];
  }
  const { entropies, logprobs }: Supplied = given;
  if (!turn.masked && entropies && logprobs && entropies.length !== logprobs.length)
    throw new InputError(
      `There are ${entropies.length} entropies and ${logprobs.length} logprobs in ${where()}.`,
    );
  return given;
}
