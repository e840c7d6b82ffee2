import { cached } from '../../core/lists';
import type { Choose } from '../features';
import { range } from '../../core/math';
import type { Agent, Situation } from '../agent';
import type { TurnContext } from '../contract';
import { Belief, type Misreading } from '../inquiry/belief';
import { QUESTION_FEATURES } from '../inquiry/descriptors';
import { feedbackOf, type Reply, type Seen } from '../inquiry/game';
import { chooseQuestion } from '../inquiry/menus';
import { answer, ask } from '../inquiry/text';
import { STATEMENT_FEATURES } from './options';
import type { PuzzleGiven, Ruling } from './game';
import type { Card, Verdict } from './stories';
import { contentWords, sharedWords } from './words';

export type PuzzleSeen = Seen<PuzzleGiven, Ruling>;

/** A statement is false (0) or true (1), and each predicts the reply of the same number. */
const FALSE_OR_TRUE = [0, 1];
export const TRUTH_OF: Record<Verdict, number | undefined> = { No: 0, Yes: 1, Unknown: undefined };

/** By scene, then question. The same few are met on every episode. */
const topicality = new Map<string, Map<string, number>>();

/** From 0 to 1, which takes three of the scene's words. */
function onTopic({ surface, bank }: PuzzleGiven): number[] {
  const known = cached(topicality, surface, () => new Map());
  const shareOf = (question: string): number =>
    Math.min(1, sharedWords(contentWords(question), contentWords(surface)) / 3);
  return bank.map(({ question }) => cached(known, question, () => shareOf(question)));
}

export class PuzzleAgent implements Agent<PuzzleSeen, Reply> {
  readonly belief: Belief;
  private readonly bank: Card[];
  private readonly onTopic: number[];
  private readonly asked = new Set<number>();
  private readonly dismissed = new Set<number>();
  private lastCard = 0;

  constructor(given: PuzzleGiven, reading: Misreading) {
    this.bank = given.bank;
    this.onTopic = onTopic(given);
    this.belief = new Belief(given.bank.length, 2, 2, reading);
  }

  act(choose: Choose, context: TurnContext): Reply {
    const { at } = QUESTION_FEATURES;
    const card = chooseQuestion<number>(choose, context, () => ({
      candidates: range(this.bank.length),
      describe: (card, row) => {
        row[at.divides] = this.dismissed.has(card) ? 0 : 1 - Math.abs(this.support(card));
        row[at.repeats] = Number(this.asked.has(card));
        row[at.onTopic] = this.onTopic[card];
      },
      label: (card) => this.bank[card].question,
      confidence: this.situation().confidence,
    }));
    if (card === undefined) return answer(this.explain(choose));
    this.lastCard = card;
    return ask(this.bank[card].question);
  }

  observe(seen: PuzzleSeen): void {
    const said = TRUTH_OF[feedbackOf(seen)?.verdict ?? 'Unknown'];
    this.asked.add(this.lastCard);
    if (said !== undefined) return this.belief.update(this.lastCard, FALSE_OR_TRUE, said);
    this.dismissed.add(this.lastCard);
    this.belief.pass();
  }

  situation(): Situation {
    let confirmed = 0;
    for (const card of this.asked) if (this.support(card) > 0.5) confirmed++;
    return {
      confidence: this.asked.size / Math.max(1, this.bank.length),
      nearness: confirmed / (confirmed + 2),
    };
  }

  /** From −1 to 1. */
  private support(card: number): number {
    return 2 * this.belief.about[card][1] - 1;
  }

  private explain(choose: Choose): string {
    const { at } = STATEMENT_FEATURES;
    const included = this.bank.filter(({ statement }, card) =>
      choose({
        question: statement,
        features: STATEMENT_FEATURES,
        candidates: [true, false],
        describe: (include, row) => {
          if (!include) return;
          row[at.include] = 1;
          row[at.support] = this.support(card);
          row[at.dismissed] = Number(this.dismissed.has(card));
        },
        label: (include) => (include ? 'Include' : 'Leave out'),
      }),
    );
    return included.map(({ statement }) => statement).join(' ');
  }
}
