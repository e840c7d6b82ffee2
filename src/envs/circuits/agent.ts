import type { Choose } from '../features';
import { range } from '../../core/math';
import type { Agent, Situation } from '../agent';
import type { TurnContext } from '../contract';
import { Belief, type Misreading } from '../inquiry/belief';
import { QUESTION_FEATURES } from '../inquiry/descriptors';
import { feedbackOf, type Reply, type Seen } from '../inquiry/game';
import { chooseHypothesis, chooseQuestion } from '../inquiry/menus';
import { answer, ask } from '../inquiry/text';
import { ROWS } from './formulas';
import { LABELS, probesOf, writeProbe, type CircuitsGiven, type Probe, type ProbeResult } from './game';

export type CircuitsSeen = Seen<CircuitsGiven, ProbeResult>;

const { at } = QUESTION_FEATURES;

export class CircuitsAgent implements Agent<CircuitsSeen, Reply> {
  readonly belief: Belief;
  private readonly probes: Probe[];
  /** For each row, the output of each formula. */
  private readonly outputs: number[][];
  /** For each circuit, the rows asked, as bits. */
  private readonly asked: number[];

  constructor(
    private readonly given: CircuitsGiven,
    reading: Misreading,
  ) {
    this.belief = new Belief(given.circuits, given.pool.length, 2, reading);
    this.probes = probesOf(given.circuits);
    this.outputs = ROWS.map((row) => given.pool.map(({ table }) => table[row]));
    this.asked = range(given.circuits).fill(0);
  }

  act(choose: Choose, context: TurnContext): Reply {
    const { belief, given } = this;
    const probe = chooseQuestion<Probe>(choose, context, () => ({
      candidates: this.probes,
      describe: ({ circuit, row }, features) => {
        features[at.divides] = belief.divides(circuit, this.outputs[row]);
        features[at.repeats] = (this.asked[circuit] >> row) & 1;
      },
      label: writeProbe,
      confidence: belief.confidence(),
    }));
    if (probe) return ask(writeProbe(probe));

    const named = belief.about.map((probabilities, circuit) =>
      chooseHypothesis(choose, {
        question: `Which formula is ${LABELS[circuit]}?`,
        candidates: range(given.pool.length),
        probabilities,
        label: (index) => `${index + 1}. ${given.pool[index].text}`,
      }),
    );
    return answer(named.map((index) => index + 1).join(', '));
  }

  observe(seen: CircuitsSeen): void {
    const result = feedbackOf(seen);
    if (!result) return this.belief.pass();
    this.asked[result.circuit] |= 1 << result.row;
    this.belief.update(result.circuit, this.outputs[result.row], result.output);
  }

  situation(): Situation {
    return this.belief.situation();
  }
}
