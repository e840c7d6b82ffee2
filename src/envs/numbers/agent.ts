import type { Choose } from '../features';
import { maximum, range } from '../../core/math';
import type { Agent, Situation } from '../agent';
import type { TurnContext } from '../contract';
import { Belief, type Misreading } from '../inquiry/belief';
import { QUESTION_FEATURES } from '../inquiry/descriptors';
import { feedbackOf, type Reply, type Seen } from '../inquiry/game';
import { chooseHypothesis, chooseQuestion, SHORTLIST } from '../inquiry/menus';
import { answer, ask } from '../inquiry/text';
import type { GuessResult, NumbersGiven } from './game';
import { spaceOf, type Space } from './space';

export type NumbersSeen = Seen<NumbersGiven, GuessResult>;

const { at } = QUESTION_FEATURES;

export class NumbersAgent implements Agent<NumbersSeen, Reply> {
  readonly belief: Belief;
  private readonly space: Space;
  private readonly guessed: number[] = [];

  constructor(
    given: NumbersGiven,
    private readonly reading: Misreading,
  ) {
    this.space = spaceOf(given);
    this.belief = new Belief(1, this.space.secrets.length, this.space.replies.length, reading);
    this.learn(given.opening);
  }

  act(choose: Choose, context: TurnContext): Reply {
    const [probabilities] = this.belief.about;
    const highest = maximum(probabilities);
    const label = (index: number): string => this.space.secrets[index];
    const guess = chooseQuestion<number>(choose, context, () => ({
      candidates: this.shortlist(),
      describe: (index, row) => {
        row[at.divides] = this.belief.divides(0, this.space.predictions(index));
        row[at.plausible] = probabilities[index] / highest;
        row[at.repeats] = Number(this.guessed.includes(index));
      },
      label,
      confidence: highest,
    }));
    if (guess !== undefined) return ask(label(guess));

    const candidates = range(probabilities.length)
      .sort((one, other) => probabilities[other] - probabilities[one])
      .slice(0, SHORTLIST);
    return answer(
      label(chooseHypothesis(choose, { question: 'Which number?', candidates, probabilities, label })),
    );
  }

  observe(seen: NumbersSeen): void {
    const result = feedbackOf(seen);
    if (result) this.learn(result);
    else this.belief.pass();
  }

  situation(): Situation {
    return this.belief.situation();
  }

  /** Half drawn from its belief, and half from all numbers. */
  private shortlist(): number[] {
    const [probabilities] = this.belief.about;
    const { rng } = this.reading;
    const draws = range(SHORTLIST).map((draw) =>
      draw % 2 ? rng.weighted(probabilities) : rng.integer(0, probabilities.length - 1),
    );
    return [...new Set(draws)];
  }

  private learn(result: GuessResult): void {
    const guess = this.space.indexOf(result.guess)!;
    this.guessed.push(guess);
    this.belief.update(0, this.space.predictions(guess), this.space.replyIndex(result));
  }
}
