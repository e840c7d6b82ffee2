/** Which behaviours go with a higher or lower advantage than their peers get. That is association, not cause. */
import { bestFirst, bucketed } from '../../../core/lists';
import { maximum, mean, range, ratio } from '../../../core/math';
import { criticalZ } from '../../../core/statistics';
import { merged, type Kind, type Sample, type Trait } from './traits';

export interface Behaviour {
  behaviour: string;
  filter: string;
  /** Others that mark much the same rollouts. */
  also: string[];
  share: number;
  /** In the first and the last fifth of the steps. */
  trend?: [number, number];
  /** The mean, less their group's, of the rollouts that show it, in groups where some do and some do not. */
  advantage: number;
  interval: [number, number];
  curve: { step: number; share: number; advantage: number | null }[];
  /** As [group, rollout] indices. The most telling come first. */
  rollouts: [number, number][];
}

/** The chance that a run with nothing in it shows anything at all. */
const FALSE_ALARM = 0.01;
const FEWEST_GROUPS = 6;
const LEAST_ADVANTAGE = 0.1;
const MOST = 12;
const MOST_POINTS = 50;
/** What the agent is told is rarely something that it chose. */
const WEIGHTS: Partial<Record<Kind, number>> = { reply: 0.5, stop: 0.7 };

interface Association {
  advantage: number;
  error: number;
  groups: number;
}

const logit = (share: number): number => Math.log((share + 0.005) / (1.005 - share));

/** Holds each rollout against its own group. */
export class Peers {
  private readonly groupOf: Int32Array;
  /** By rollout: its advantage less its group's mean. NaN if it has none. */
  private readonly centred: Float64Array;
  private readonly sizes: number[];
  private readonly variances: number[];
  /** The usual size of an advantage, which differs by estimator. */
  readonly scale: number;
  /** The steps in order, and each rollout's place among them. */
  private readonly steps: number[];
  private readonly rankOf: Int32Array;

  constructor(private readonly rollouts: Sample['rollouts']) {
    this.groupOf = new Int32Array(rollouts.length);
    this.centred = new Float64Array(rollouts.length).fill(NaN);
    const groups = bucketed(rollouts.keys(), (own) => rollouts[own].group).map((all) =>
      all.filter((own) => rollouts[own].facts.isPeer),
    );
    groups.forEach((peers, group) => {
      const centre = mean(peers.map((own) => rollouts[own].facts.advantage));
      for (const own of peers)
        [this.groupOf[own], this.centred[own]] = [group, rollouts[own].facts.advantage - centre];
    });
    this.sizes = groups.map(({ length }) => length);
    this.variances = groups.map((peers) => mean(peers.map((own) => this.centred[own] ** 2)));
    this.scale = Math.sqrt(mean(this.variances.filter(Boolean))) || 1;
    this.steps = [...new Set(rollouts.flatMap(({ group }) => group.step ?? []))].sort((a, b) => a - b);
    const ranks = new Map(this.steps.map((step, rank) => [step, rank]));
    this.rankOf = Int32Array.from(rollouts, ({ group }) => ranks.get(group.step!) ?? -1);
  }

  /** The group is the unit. The error is the larger of what the groups show, and what shuffling within them would give. */
  association(members: number[]): Association {
    let [count, total, groups, shuffled, ss, sn, nn] = [0, 0, 0, 0, 0, 0, 0];
    let [group, n, s] = [-1, 0, 0];
    const close = (): void => {
      const size = this.sizes[group];
      if (n === 0 || n === size) return;
      count += n;
      total += s;
      groups += this.variances[group] > 0 ? 1 : 0;
      shuffled += (n * (size - n) * this.variances[group]) / (size - 1);
      ss += s * s;
      sn += s * n;
      nn += n * n;
    };
    for (const own of members) {
      if (Number.isNaN(this.centred[own])) continue;
      if (this.groupOf[own] !== group) {
        close();
        group = this.groupOf[own];
        n = s = 0;
      }
      n++;
      s += this.centred[own];
    }
    close();
    const advantage = ratio(total, count);
    return {
      advantage,
      groups,
      error: ratio(Math.sqrt(Math.max(shuffled, ss - 2 * advantage * sn + advantage ** 2 * nn)), count),
    };
  }

  /** The members in each of `count` stretches of the steps. */
  private stretches(members: Iterable<number>, count: number): number[][] {
    const parts = range(count).map((): number[] => []);
    for (const own of members) parts[Math.floor((this.rankOf[own] * count) / this.steps.length)]?.push(own);
    return parts;
  }

  private readonly totals = new Map<number, number[]>();

  sharesOf(members: number[], most: number): number[] {
    const count = Math.min(most, this.steps.length);
    if (!this.totals.has(count))
      this.totals.set(
        count,
        this.stretches(this.rollouts.keys(), count).map(({ length }) => length),
      );
    return this.stretches(members, count).map(({ length }, at) => ratio(length, this.totals.get(count)![at]));
  }

  /** `z` sets the interval's width. */
  describe(
    { behaviour, filter, members }: Pick<Trait, 'behaviour' | 'filter' | 'members'>,
    z: number,
    also: string[] = [],
  ): Behaviour {
    const { advantage, error } = this.association(members);
    const [fifths, shares] = [this.sharesOf(members, 5), this.sharesOf(members, MOST_POINTS)];
    const curve = this.stretches(members, shares.length).map((own, at) => {
      const within = this.association(own);
      const step = this.steps[Math.ceil((at * this.steps.length) / shares.length)];
      return { step, share: shares[at], advantage: within.error > 0 ? within.advantage : null };
    });
    // A late rollout that stands out from peers without the behaviour shows it best.
    const shown = new Int32Array(this.sizes.length);
    for (const own of members) shown[this.groupOf[own]] += Number.isNaN(this.centred[own]) ? 0 : 1;
    const telling = bestFirst(
      members,
      (own) =>
        (Math.min(1, (Math.sign(advantage) * this.centred[own]) / this.scale) || 0) +
        (shown[this.groupOf[own]] < this.sizes[this.groupOf[own]] ? 0.5 : 0) +
        (0.3 * this.rankOf[own]) / (this.steps.length + 1),
    );
    return {
      behaviour,
      filter,
      also,
      share: ratio(members.length, this.rollouts.length),
      trend: fifths.length > 1 ? [fifths[0], fifths.at(-1)!] : undefined,
      advantage,
      interval: [advantage - z * error, advantage + z * error],
      curve,
      rollouts: telling.map((own) => [this.rollouts[own].group.index, this.rollouts[own].place]),
    };
  }
}

/** Most worth a look first: what is surely rewarded, and has spread from being rare. */
export function reinforced({ rollouts, traits }: Sample): Behaviour[] {
  const peers = new Peers(rollouts);
  const z = criticalZ(FALSE_ALARM / Math.max(1, traits.length));
  const { scale } = peers;
  const found = traits.flatMap((trait) => {
    const { advantage, error, groups } = peers.association(trait.members);
    const sure = (Math.abs(advantage) - z * error) / scale;
    if (groups < FEWEST_GROUPS || sure <= 0 || Math.abs(advantage) < LEAST_ADVANTAGE * scale) return [];
    const [first = 0, ...later] = peers.sharesOf(trait.members, 5).map(logit);
    const growth = maximum(
      later.map((share) => Math.sign(advantage) * (share - first)),
      0,
    );
    const size = (sure + Math.abs(advantage) / scale) * (trait.members.length / rollouts.length) ** 0.25;
    return { trait, merit: size * (1 + growth) * (advantage > 0 ? 1 : 0.4) * (WEIGHTS[trait.kind] ?? 1) };
  });
  return merged(found, rollouts.length, MOST).map(({ trait, also }) => peers.describe(trait, z, also));
}
