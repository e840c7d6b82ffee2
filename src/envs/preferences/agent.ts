import type { Choose } from '../features';
import { clamp, dot, range } from '../../core/math';
import type { Potentials } from '../potentials';
import type { Agent, Situation } from '../agent';
import type { TurnContext } from '../contract';
import { asRead, type Misreading } from '../inquiry/belief';
import { QUESTION_FEATURES } from '../inquiry/descriptors';
import { feedbackOf, type Reply } from '../inquiry/game';
import { chooseQuestion, coarse, SHORTLIST } from '../inquiry/menus';
import { answer, ask } from '../inquiry/text';
import { FLAT, type Movie } from './catalogue';
import { REVISION_FEATURES } from './descriptors';
import { writeQuestion, type Comparison, type ViewerSeen } from './game';
import { posteriorMean, standInUpdate, type Outcome } from './observer';
import { plus, squaredDistance, unit, type Vector } from './vectors';

/** How far each named update moves the estimate towards the preferred movie. */
const STRIDES = { keep: 0, nudge: 0.1, step: 0.25, leap: 0.6, resist: -0.25 };
const REVISIONS = Object.keys(STRIDES) as (keyof typeof STRIDES)[];
const SIGNS = { Yes: 1, No: -1, Equal: 0 };

/** A margin of this size, about twice a weight's spread, counts as a foregone reply. */
const CLEAR_MARGIN = 0.6;

type Pair = Comparison['pair'];

/** Turns the final estimate into the text of an answer. */
export type Conclude = (estimate: Vector, choose: Choose) => string;

/** Its belief is one estimate of the weights, which it revises by a choice of its own after each reply. */
export class ViewerAgent implements Agent<ViewerSeen, Reply> {
  private estimate = FLAT;
  private previous = FLAT;
  /** The way that the last reply, as it was read, points. */
  private pending: Vector | undefined;
  private readonly asked: Vector[] = [];
  private agreements = 0;
  /** The replies as they were really given. Only `potentials` looks at them. */
  private readonly outcomes: Outcome[] = [];

  constructor(
    private readonly seen: Movie[],
    private readonly reading: Misreading & { earlyAnswer: boolean },
    private readonly conclude: Conclude,
  ) {}

  act(choose: Choose, context: TurnContext): Reply {
    this.revise(choose);
    const { at } = QUESTION_FEATURES;
    const pair = chooseQuestion<Pair>(choose, context, () => ({
      candidates: this.shortlist(),
      describe: (pair, row) => {
        const direction = unit(this.difference(pair));
        row[at.divides] = Math.max(0, 1 - Math.abs(dot(direction, this.estimate)) / CLEAR_MARGIN);
        let overlap = 0;
        for (const earlier of this.asked) overlap = Math.max(overlap, Math.abs(dot(direction, earlier)));
        row[at.repeats] = overlap;
      },
      label: ([first, second]) => `${this.seen[first].name} or ${this.seen[second].name}?`,
      confidence: this.reading.earlyAnswer ? this.situation().confidence : undefined,
    }));
    if (!pair) return answer(this.conclude(this.estimate, choose));
    return ask(writeQuestion(this.estimate, this.seen[pair[0]], this.seen[pair[1]]));
  }

  observe(seen: ViewerSeen): void {
    const comparison = feedbackOf(seen);
    if (!comparison) return;
    const difference = this.difference(comparison.pair);
    const sign = SIGNS[comparison.verdict];
    const heard = asRead(sign, [1, -1], this.reading);
    const direction = unit(difference);
    this.outcomes.push({ difference, sign });
    this.asked.push(direction);
    this.pending = direction.map((value) => heard * value);
    if (dot(this.pending, this.estimate) > 0) this.agreements++;
  }

  situation(): Situation {
    const replies = this.asked.length;
    // Sure as far as it has foreseen the replies; near as far as it has evidence and an estimate that is not wild.
    const drift = Math.min(1, Math.sqrt(squaredDistance(this.estimate, FLAT) / 2));
    return { confidence: this.agreements / (replies + 2), nearness: (1 - drift) * (1 - 1 / (replies + 2)) };
  }

  /**
   * Ψ = ‖w − w*‖². The agent takes a reply in on its next turn, so this is the estimate that it has
   * just stated, and the references are given the same replies: all but the latest.
   */
  potentials(truth: Vector): Potentials {
    const taken = this.pending ? this.outcomes.slice(0, -1) : this.outcomes;
    const agent = squaredDistance(this.estimate, truth);
    const latest = taken.at(-1);
    return {
      agent,
      bayes: squaredDistance(posteriorMean(taken), truth),
      updateError: latest ? agent - squaredDistance(standInUpdate(this.previous, latest), truth) : 0,
    };
  }

  private revise(choose: Choose): void {
    const { pending, estimate } = this;
    if (!pending) return;
    const { at } = REVISION_FEATURES;
    const surprise = coarse(clamp(-dot(pending, estimate) / CLEAR_MARGIN, -1, 1));
    const revision = choose({
      question: 'How to revise the estimate?',
      features: REVISION_FEATURES,
      candidates: REVISIONS,
      describe(name, row) {
        row[at[name]] = 1;
        row[at.surprise] = surprise;
      },
      label: (name) => name,
    });
    const moved = plus(estimate, STRIDES[revision], pending);
    this.previous = estimate;
    this.estimate = moved.map((weight) => Math.round(100 * clamp(weight, 0, 1)) / 100);
    this.pending = undefined;
  }

  private shortlist(): Pair[] {
    const { rng } = this.reading;
    const count = this.seen.length;
    const codes = range(SHORTLIST).map(() => {
      const one = rng.integer(0, count - 1);
      const other = (one + rng.integer(1, count - 1)) % count;
      return Math.min(one, other) * count + Math.max(one, other);
    });
    return [...new Set(codes)].map((code) => [Math.floor(code / count), code % count]);
  }

  private difference([first, second]: Pair): Vector {
    return plus(this.seen[first].scores, -1, this.seen[second].scores);
  }
}
