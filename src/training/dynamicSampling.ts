import type { Config } from './config/schema';
import type { GroupSpec } from '../rollouts/spec';
import type { Tally } from '../rollouts/tally';

/**
 * DAPO's dynamic sampling (arXiv 2503.14476): plays rounds of groups until enough of them are not flat. A group depends on
 * its seed alone, so those that are kept play the same again for the batch. If all are flat, the first round is kept.
 */
export async function screenGroups(
  roundOf: (round: number) => GroupSpec[],
  { groups, refills }: Config['batch'],
  tally: (specs: GroupSpec[]) => Promise<Tally[]>,
): Promise<{ specs: GroupSpec[]; played: Tally[] }> {
  const [kept, played]: [GroupSpec[], Tally[]] = [[], []];
  for (let round = 0; round <= refills && kept.length < groups; round++) {
    const specs = roundOf(round);
    const tallies = await tally(specs);
    played.push(...tallies);
    kept.push(...specs.filter((_, index) => tallies[index].flat[0] === 0));
  }
  return { specs: kept.length > 0 ? kept.slice(0, groups) : roundOf(0), played };
}
