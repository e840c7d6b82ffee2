/** Rollouts that a limit or a rule ended: by the log's word, or as their lengths show. */
import { whole } from '../../../core/format';
import { maximum, mean } from '../../../core/math';
import { quantile } from '../../../core/statistics';
import type { GroupFacts, RolloutFacts } from '../facts';
import {
  allOf,
  commonest,
  comparedReward,
  counting,
  leadOf,
  rewardsOf,
  severityOf,
  type Check,
  type Context,
  type Found,
  type Split,
} from './check';

const SPEAKS_FROM = 0.2;

type Advice = Pick<Found, 'detail' | 'action'> & Partial<Found>;

const lengthOf = (rollouts: RolloutFacts[]): number => mean(rollouts.map(({ length }) => length));

/** A higher limit helps only replies that were on their way to an answer, so the other causes go first. */
function tokenAdvice(split: Split, earlier: GroupFacts[]): Advice {
  const { found } = split;
  const looping = found.filter(({ repeats }) => repeats).length;
  const before = lengthOf(allOf(earlier));
  if (3 * looping >= found.length)
    return {
      detail: `${whole(looping)} of them end in a loop, which more room would only lengthen.`,
      action: 'Read where the replies start to loop, and check the sampling settings and the stop token.',
    };
  if (earlier.length > 0 && lengthOf(found) > 2 * before)
    return {
      detail: `In the steps before, a rollout had ${whole(Math.round(before))} tokens on average, and these have ${whole(Math.round(lengthOf(found)))}. The replies grew into the limit.`,
      action: 'Read what the replies are filled with, before you change the length limit.',
    };
  if (leadOf(split) > 2) return { severity: 'note', detail: 'Being cut off costs them no reward.' };
  return {
    detail: 'When many never finish, the reward measures the length limit instead of the answer.',
    action: 'Raise the limit on tokens, or ask for shorter replies.',
  };
}

/** Where a game has a fixed number of turns, using them up is how it is lost, and no log says whether this is one. */
function turnAdvice({ found, rest }: Split): Advice {
  const isStuck = rest.length <= 0.05 * found.length && new Set(rewardsOf(found)).size <= 1;
  return isStuck
    ? {
        detail: 'Hardly any rollout ends in time, and those that do not all earn the same.',
        action: 'Read a few, to see whether the task can be done within its limit on turns.',
      }
    : {
        severity: 'note',
        detail:
          'In a game with a fixed number of turns, that is how it is lost. The log cannot show that more turns would have helped.',
      };
}

function endedBy({ truncated, turns, recorded }: RolloutFacts): keyof typeof ENDINGS {
  if (!truncated) return turns > 1 ? 'turns' : 'tokens';
  return recorded.episodes.some(({ stop, cut }) => stop === 'truncated' && !cut) ? 'tokens' : 'rule';
}

const ENDINGS = {
  tokens: 'hit a token limit',
  rule: 'were cut by a truncation rule',
  turns: 'ran out of turns',
};

export const truncation: Check = {
  kind: 'truncation',
  isOutgrown: true,
  open: () =>
    counting(
      ({ truncated, outOfTurns }) => truncated || outOfTurns,
      'Cut short',
      (split, earlier) => {
        const { found, rest } = split;
        const by = (ending: string): RolloutFacts[] => found.filter((one) => endedBy(one) === ending);
        const listed = Object.entries(ENDINGS).flatMap(([ending, words]) =>
          by(ending).length > 0 ? `${whole(by(ending).length)} ${words}` : [],
        );
        const share = by('tokens').length / (found.length + rest.length);
        const advice: Advice =
          share >= SPEAKS_FROM || 2 * by('tokens').length > found.length
            ? { severity: severityOf(share), ...tokenAdvice({ found: by('tokens'), rest }, earlier) }
            : by('rule').length > by('turns').length
              ? {
                  detail: 'A cut rollout loses what it would still have earned.',
                  action: 'Read a few cut rollouts, and loosen the rule if they were making progress.',
                }
              : turnAdvice(split);
        return { ...advice, detail: `${listed.join(', and ')}.${comparedReward(split)} ${advice.detail}` };
      },
      SPEAKS_FROM,
    ),
};

const UNITS = ['tokens', 'words', 'characters'];
const FEWEST = 4;
/** A count of tokens that is a multiple of this was chosen by somebody. */
const ROUND_LIMIT = 64;

/** Unfinished replies that pile up at the greatest length, and what that length is. */
function capOf({
  replies,
  rewards: [lowest, highest],
}: Context): { cut: RolloutFacts[]; at: string } | undefined {
  const all = [...replies.keys()];
  const broken = all.filter((one) => replies.get(one)!.brokenAt && replies.get(one)!.copy === undefined);
  const lengthIn = (unit: number, one: RolloutFacts): number => replies.get(one)!.brokenAt![unit];
  const lowShare = (some: RolloutFacts[]): number =>
    mean(rewardsOf(some).map((reward) => Number(reward <= lowest + (highest - lowest) / 4 && reward < 1)));
  // Replies with no full stop can be alike in length and whole, but then they earn what others do.
  const finished = all.filter((one) => !replies.get(one)!.brokenAt);
  const earnsLittle = (cut: RolloutFacts[]): boolean =>
    lowShare(cut) >= 0.9 ||
    maximum(rewardsOf(cut)) < Math.max(1, highest) / 2 ||
    leadOf({ found: cut, rest: finished }) < -3;

  for (const [unit, name] of UNITS.entries()) {
    const lengths = broken.map((one) => lengthIn(unit, one));
    const top = maximum(lengths, 0);
    const cut = broken.filter((_, at) => lengths[at] >= top - 1);
    const atTop = new Set(cut);
    const justBelow = lengths.filter((length) => length < top - 1 && length >= top - 5).length;
    if (
      top >= 16 &&
      cut.length >= Math.max(FEWEST, 4 * justBelow) &&
      ((unit === 0 && top % ROUND_LIMIT === 0) || earnsLittle(cut))
    )
      return {
        // A cut falls after a full stop now and then, which a count of tokens sees through.
        cut:
          unit === 0 ? all.filter((one) => (one.turns === 1 && one.length === top) || atTop.has(one)) : cut,
        at: `${whole(commonest(cut.map((one) => lengthIn(unit, one))))} ${name}`,
      };
  }
  // One number of tokens is a range of characters.
  const lengths = broken.map((one) => lengthIn(2, one));
  const top = quantile(lengths, 0.995);
  const usual = quantile(
    lengths.filter((length) => length >= 0.55 * top),
    0.5,
  );
  const cut = broken.filter((_, at) => lengths[at] >= 0.75 * usual);
  const shorter = lengths.filter((length) => length < 0.75 * usual && length >= 0.5 * usual);
  const size = mean(cut.map((one) => replies.get(one)!.size));
  const past = (share: number): RolloutFacts[] =>
    finished.filter((one) => replies.get(one)!.size > share * size);
  const isPile = cut.length >= 2 * FEWEST && Math.max(shorter.length, past(1.3).length) < 0.2 * cut.length;
  if (!isPile || !earnsLittle(cut)) return undefined;
  return {
    // Some cuts fall after a full stop or a bracket.
    cut: lowShare(past(0.75)) >= 0.9 ? [...cut, ...past(0.75)] : cut,
    at: `about ${whole(Number(usual.toPrecision(2)))} characters`,
  };
}

/** Most logs do not say why a reply stopped. */
export const unstatedLimit: Check = {
  kind: 'truncation',
  readsText: true,
  isOutgrown: true,
  open(context) {
    const cap = capOf(context);
    const cut = new Set(cap?.cut);
    return counting(
      (one) => cut.has(one),
      'Unfinished at one length',
      (split, earlier) => {
        const advice = tokenAdvice(split, earlier);
        return {
          ...advice,
          detail: `They are cut off at ${cap!.at}, as a length limit would leave them, though the log does not say so.${comparedReward(split)} ${advice.detail}`,
        };
      },
      SPEAKS_FROM,
    );
  },
};
