/** What a lesson measures on the groups that a run kept. Each is undefined where those groups cannot give it. */
import { maximum, mean, minimum, sum } from '../../../../core/math';
import { rolloutReward, turnReward, turnsOf, type Turn, type WrittenToken } from '../../../../core/rollout';
import type { Run } from '../../../../training/run';
import { contextsOf } from '../../../components/tokens/context';

type Measured = number | undefined;

export interface CreditedTurn {
  turn: Turn;
  advantage: number;
}

const meanOf = (values: number[]): Measured => (values.length > 0 ? mean(values) : undefined);
const shareOf = (part: number, whole: number): Measured => (whole > 0 ? part / whole : undefined);

/** Each kept rollout's turns, with their credit. */
export function creditedRollouts({ samples }: Pick<Run, 'samples'>): CreditedTurn[][] {
  return samples.flatMap(({ group, credit }) =>
    group.rollouts.map((rollout, row) =>
      turnsOf(rollout).map((turn, column) => ({ turn, advantage: credit[row][column].advantage })),
    ),
  );
}

const returnOf = (turns: CreditedTurn[]): number => sum(turns.map(({ turn }) => turnReward(turn)));

export function rewardedTurns(run: Run): Measured {
  const turns = creditedRollouts(run).flat();
  return meanOf(turns.map(({ turn }) => Number(turnReward(turn) > 0)));
}

/** The return of an unrewarded first turn, in the rollouts that earned something later. */
export function firstReturn(run: Run): Measured {
  const paidLater = creditedRollouts(run).filter(
    (turns) => turnReward(turns[0].turn) === 0 && returnOf(turns) > 0,
  );
  return meanOf(paidLater.map(returnOf));
}

/** The mean advantage of the rollouts with their group's best reward, or its worst. Flat groups have neither. */
export function advantageOfThe(end: 'best' | 'worst', { samples }: Run): Measured {
  return meanOf(
    samples.flatMap(({ group, credit }) => {
      const rewards = group.rollouts.map((rollout) => rolloutReward(rollout) ?? 0);
      const ends = { best: maximum(rewards), worst: minimum(rewards) };
      return credit
        .filter((_, row) => ends.best > ends.worst && rewards[row] === ends[end])
        .map((turns) => mean(turns.map(({ advantage }) => advantage)));
    }),
  );
}

/** The largest gap between the advantages of two turns of one rollout. */
export function creditSpread(run: Run): Measured {
  const rows = creditedRollouts(run).map((turns) => turns.map(({ advantage }) => advantage));
  return rows.length > 0 ? maximum(rows.map((row) => maximum(row) - minimum(row))) : undefined;
}

/** The mean size of the advantage of the turns that wrote a note. */
export function noteAdvantage({ samples }: Run): Measured {
  return meanOf(
    samples.flatMap(({ group, credit }) =>
      group.rollouts.flatMap(({ episodes }, row) =>
        episodes
          .flatMap(({ kind, turns }) => turns.map(() => kind))
          .flatMap((kind, column) => (kind === 'update' ? Math.abs(credit[row][column].advantage) : [])),
      ),
    ),
  );
}

/** Of the negative advantage in Dead tail's lost rollouts, the share on turns that began after the fatal move. */
export function blameAfterLoss(run: Run): Measured {
  if (run.config.environment !== 'deadTail') return undefined;
  // Its odd nodes are those at which the task is lost.
  const isLost = ({ turn }: CreditedTurn): boolean => turn.signals!.probe!.node % 2 === 1;
  const blame = (turns: CreditedTurn[]): number => sum(turns.map(({ advantage }) => Math.max(0, -advantage)));
  const turns = creditedRollouts(run)
    .filter((rollout) => rollout.some(isLost))
    .flat();
  return shareOf(blame(turns.filter(isLost)), blame(turns));
}

/** Of the tokens in a language model's contexts, the share that it wrote. */
export function writtenShare({ samples }: Run): Measured {
  const lines = samples.flatMap(({ group }) => group.rollouts.flatMap(contextsOf)).flat();
  const written = sum(lines.map((line) => line.written.length));
  return written > 0 ? written / (written + sum(lines.map((line) => line.read.length))) : undefined;
}

export function tokensPerTurn(run: Run): Measured {
  const turns = creditedRollouts(run).flat();
  return meanOf(turns.flatMap(({ turn }) => turn.written?.length ?? []));
}

/** A token with at least this probability was no real choice. */
const SURE = 0.95;

/** How far its update moved a token's probability, either way, among the tokens that had an advantage. */
export function tokenMovement(sure: boolean, run: Run): Measured {
  const counts = ({ logProb }: WrittenToken): boolean => Math.exp(logProb) >= SURE === sure;
  const changes = creditedRollouts(run)
    .flat()
    .flatMap(({ turn, advantage }) => (advantage === 0 ? [] : (turn.written ?? [])))
    .filter(counts)
    .flatMap(({ change }) => change ?? []);
  return meanOf(changes.map(({ before, after }) => Math.abs(Math.exp(after) - Math.exp(before))));
}
