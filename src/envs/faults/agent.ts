import { range } from '../../core/math';
import type { Agent, Situation } from '../agent';
import type { TurnContext } from '../contract';
import type { Choose } from '../features';
import { Belief, type Misreading } from '../inquiry/belief';
import { QUESTION_FEATURES } from '../inquiry/descriptors';
import { feedbackOf, type Reply, type Seen } from '../inquiry/game';
import { chooseHypothesis, chooseQuestion } from '../inquiry/menus';
import { answer, ask } from '../inquiry/text';
import { METER_FOR, TESTS, type FaultsGiven, type Kind, type TestResult } from './game';

export type FaultsSeen = Seen<FaultsGiven, TestResult>;

const { at } = QUESTION_FEATURES;

export class FaultsAgent implements Agent<FaultsSeen, Reply> {
  readonly belief: Belief;
  private readonly parts: number[];
  private part = 0;
  private facing: Kind;

  constructor({ parts, first }: FaultsGiven, reading: Misreading) {
    this.belief = new Belief(1, parts, 2, reading);
    this.parts = range(parts);
    this.facing = first;
  }

  /** For each hypothesis, whether the right meter would call this part broken. */
  private predictions(): number[] {
    return this.parts.map((part) => Number(part === this.part));
  }

  act(choose: Choose, context: TurnContext): Reply {
    const { belief } = this;
    const test = chooseQuestion<string>(choose, context, () => ({
      candidates: TESTS,
      describe: (test, features) => {
        if (test === METER_FOR[this.facing]) features[at.divides] = belief.divides(0, this.predictions());
      },
      label: (test) => test,
      confidence: belief.confidence(),
    }));
    if (test) return ask(test);
    const named = chooseHypothesis(choose, {
      question: 'Which part is broken?',
      candidates: this.parts,
      probabilities: belief.about[0],
      label: (part) => `Part ${part + 1}`,
    });
    return answer(String(named + 1));
  }

  observe(seen: FaultsSeen): void {
    const result = feedbackOf(seen);
    if (!result || result.reading === 'nothing') return this.belief.pass();
    this.belief.update(0, this.predictions(), Number(result.reading === 'broken'));
    if (result.reading === 'ok') this.part++;
    this.facing = result.facing;
  }

  situation(): Situation {
    return this.belief.situation();
  }
}
