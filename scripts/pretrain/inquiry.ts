import { maximum, range } from '../../src/core/math';
import { formulaWord, probeWord } from '../../src/envs/circuits/brief';
import { probesOf, type CircuitsGiven, type Probe, type ProbeResult } from '../../src/envs/circuits/game';
import { feedbackOf, type Seen } from '../../src/envs/inquiry/game';
import type { GuessResult, NumbersGiven } from '../../src/envs/numbers/game';
import { compare, spaceOf, writeMatch } from '../../src/envs/numbers/space';
import type { CreateTeacher } from './teacher';

/** It guesses any secret that fits all the feedback, and answers when one is left. */
export const numbersTeacher: CreateTeacher<Seen<NumbersGiven, GuessResult>> = ({ given }, _, rng) => {
  const { secrets } = spaceOf(given);
  let possible = secrets;
  return {
    reply(seen, { mustAnswer }, careless) {
      const result = feedbackOf(seen) ?? given.opening;
      possible = possible.filter(
        (secret) => writeMatch(compare(result.guess, secret)) === writeMatch(result),
      );
      const answers = mustAnswer || (possible.length === 1 && !careless);
      return [answers ? 'answer' : 'ask', ...rng.pick(careless ? secrets : possible)].join(' ');
    },
  };
};

/** It asks what is sure to rule out the most formulas, and answers when each has one. */
export const circuitsTeacher: CreateTeacher<Seen<CircuitsGiven, ProbeResult>> = ({ given }, _, rng) => {
  const possible = range(given.circuits).map(() => given.pool);
  const probes = probesOf(given.circuits);
  const ruledOutAtLeast = ({ circuit, row }: Probe): number => {
    const ones = possible[circuit].filter(({ table }) => table[row] === 1).length;
    return Math.min(ones, possible[circuit].length - ones);
  };
  return {
    reply(seen, { mustAnswer }, careless) {
      const result = feedbackOf(seen);
      if (result)
        possible[result.circuit] = possible[result.circuit].filter(
          ({ table }) => table[result.row] === result.output,
        );
      const best = maximum(probes.map(ruledOutAtLeast));
      if (mustAnswer || (best === 0 && !careless))
        return ['answer', ...possible.map((left) => formulaWord(rng.pick(left)))].join(' ');
      return `ask ${probeWord(rng.pick(probes.filter((probe) => careless || ruledOutAtLeast(probe) === best)))}`;
    },
  };
};
