import { InputError } from '../../../core/errors';
import type { Format } from '../format';
import { excerpt, type Row } from '../values';
import { agentLightning, agentLightningArchive } from './agentLightning';
import { areal } from './areal';
import { art } from './art';
import { atif } from './atif';
import { atropos } from './atropos';
import { chat, table } from './chat';
import { inspectAi } from './inspectAi';
import { nemoGym } from './nemoGym';
import { nemoRl } from './nemoRl';
import { openHands } from './openHands';
import { own } from './own';
import { skyRl } from './skyRl';
import { sweAgent } from './sweAgent';
import { tau2Bench, tauBench } from './tau';
import { tinker } from './tinker';
import { trl } from './trl';
import { verifiers, verifiersV1 } from './verifiers';
import { verl } from './verl';

/** In order of how sure a match is. Two formats of one rank that fit equally well are ambiguous. */
const RANKS: Format[][] = [
  [
    own,
    atif,
    inspectAi,
    nemoGym,
    nemoRl,
    agentLightningArchive,
    atropos,
    sweAgent,
    skyRl,
    areal,
    tinker,
    openHands,
  ],
  [verl, trl, verifiers, verifiersV1, art, tauBench, tau2Bench],
  [agentLightning],
  [chat],
  [table],
];

export const FORMATS = RANKS.flat();

/** Searching a record for a transcript or a reward is slow, so fewer are tried. */
const SEARCHED = 100;

/** `rewardPicked` lets any records be read, as a plain table. */
export function detectFormat(sample: Row[], tabular: boolean, rewardPicked: boolean): Format {
  if (sample[0].format === 'credit-lab-run')
    throw new InputError('It is a run file of the lab. Open it by itself.');
  for (const rank of RANKS) {
    const [best, next] = rank
      .map((format) => ({
        format,
        fits: ([chat, table].includes(format) ? sample.slice(0, SEARCHED) : sample).filter((row) =>
          format.matches(row, tabular),
        ).length,
      }))
      .sort((a, b) => b.fits - a.fits);
    if (best.fits === 0) continue;
    if (best.fits !== next?.fits || rewardPicked) return best.format;
    throw new InputError(
      `It is ambiguous: its records fit ${best.format.name} and ${next.format.name} equally well. ` +
        'Keep one format in a file, or pick the reward field.',
    );
  }
  if (rewardPicked) return table;
  const fields = Object.keys(sample[0]).join(', ') || 'none';
  throw new InputError(
    `Its format is unknown. Its fields are: ${excerpt(fields, 200)}. Pick the reward and group fields to read it anyway (--reward and --group on the command line; a path such as events.-1.value goes into lists).`,
  );
}
