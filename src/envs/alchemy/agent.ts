import type { Choose } from '../features';
import { ratio } from '../../core/math';
import type { Claim, StopReason } from '../../core/rollout';
import type { Agent, Situation, Topic } from '../agent';
import { ACTION_FEATURES } from '../notes/features';
import { NOTHING, pairTable, readClaims, type Pair } from './claims';
import { canCombine, type AlchemyAction, type AlchemyObservation } from './game';
import { planFor, type Plan } from './plan';

const { at } = ACTION_FEATURES;

export class AlchemyAgent implements Agent<AlchemyObservation, AlchemyAction> {
  private readonly pairs: Pair[];
  /** What each pair makes, by this episode's attempts and by the note. */
  private readonly seen: (number | undefined)[];
  private readonly noted: (number | undefined)[];
  /** The attempt whose result it has not been shown. */
  private pending: Pair | undefined;

  constructor(
    private now: AlchemyObservation,
    note: readonly Claim[],
  ) {
    const { pairs } = pairTable(now.elements);
    this.pairs = pairs;
    this.seen = new Array(pairs.length);
    this.noted = new Array(pairs.length);
    for (const { pair, product } of readClaims(note, now.elements)) this.noted[pair.index] = product;
  }

  act(choose: Choose): AlchemyAction {
    const { elements, limited } = this.now;
    const recipes = this.believedRecipes();
    const plan = planFor(this.now, recipes);
    const chances = this.chancesOfHelping(plan, recipes);
    const spendsNeeded = ({ first, second }: Pair): boolean =>
      limited && (plan.spare[first] < (first === second ? 2 : 1) || plan.spare[second] < 1);

    this.pending = choose({
      question: 'Which pair?',
      features: ACTION_FEATURES,
      candidates: this.pairs.filter(({ first, second }) => canCombine(this.now, first, second)),
      describe: (pair, row) => {
        const product = this.believed(pair);
        if (product === undefined) {
          const chance = pair.makesTier === undefined ? 0 : chances[pair.makesTier];
          row[at.untested] = 1;
          row[at.mayHelp] = chance;
          row[at.mayHarm] = spendsNeeded(pair) ? 1 - chance : 0;
          return;
        }
        const helps = product !== NOTHING && plan.wanted[product];
        if (this.seen[pair.index] === undefined) {
          row[helps ? at.noteHelps : spendsNeeded(pair) ? at.noteHarms : at.noteWastes] = 1;
        } else {
          row[helps ? at.seenHelps : spendsNeeded(pair) ? at.seenHarms : at.seenWastes] = 1;
        }
      },
      label: (pair) => pair.subject,
    });
    return [elements[this.pending.first].name, elements[this.pending.second].name];
  }

  observe(observation: AlchemyObservation): void {
    const result = observation.last?.result;
    if (this.pending) this.seen[this.pending.index] = typeof result === 'number' ? result : NOTHING;
    this.pending = undefined;
    this.now = observation;
  }

  situation(): Situation {
    const possible = this.pairs.filter((pair) => pair.makesTier !== undefined);
    const known = possible.filter((pair) => this.believed(pair) !== undefined);
    const missing = planFor(this.now, this.believedRecipes()).wanted.filter(Boolean);
    return { confidence: known.length / possible.length, nearness: 1 / Math.max(1, missing.length) };
  }

  review(stop: StopReason): Topic[] {
    const { pending, seen, now } = this;
    // The transcript omits the last attempt's result, but the closing line tells whether it was the target.
    if (pending && stop === 'success') seen[pending.index] = now.target;
    const tried = this.pairs.filter(
      (pair) => pair.claims.length > 0 && (seen[pair.index] !== undefined || pair === pending),
    );
    return tried.map(({ index, subject, claims }) => ({
      subject,
      options: claims.map(({ claim, product }) => {
        if (seen[index] === undefined)
          return { claim, evidence: product === now.target ? 'refuted' : 'none' };
        return { claim, evidence: product === seen[index] ? 'confirmed' : 'refuted' };
      }),
    }));
  }

  private believed({ index }: Pair): number | undefined {
    return this.seen[index] ?? this.noted[index];
  }

  /** For each element, a pair believed to make it. One seen to work is preferred to one in the note. */
  private believedRecipes(): (Pair | undefined)[] {
    const recipes = new Array<Pair | undefined>(this.now.elements.length);
    for (const pair of this.pairs) {
      const product = this.believed(pair) ?? NOTHING;
      if (product !== NOTHING && (!recipes[product] || this.seen[pair.index] !== undefined))
        recipes[product] = pair;
    }
    return recipes;
  }

  /** By tier: the wanted elements that still lack a recipe, over the untested pairs that could make them. */
  private chancesOfHelping({ wanted }: Plan, recipes: (Pair | undefined)[]): number[] {
    const { elements } = this.now;
    const sought = new Array<number>(elements[elements.length - 1].tier + 1).fill(0);
    const untested = [...sought];
    elements.forEach(({ tier }, element) => {
      if (wanted[element] && !recipes[element]) sought[tier]++;
    });
    for (const pair of this.pairs) {
      if (pair.makesTier !== undefined && this.believed(pair) === undefined) untested[pair.makesTier]++;
    }
    return sought.map((count, tier) => Math.min(1, ratio(count, untested[tier])));
  }
}
