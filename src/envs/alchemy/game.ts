import { range, sum } from '../../core/math';
import type { Game } from '../contract';
import { successReward } from '../notes/conventions';
import { pairsOf, productOf, type Element } from './graph';
import type { AlchemyTask } from './tasks';

/** Two names, which need not exist, or null for a reply that holds no pair. */
export type AlchemyAction = [string, string] | null;

export interface Attempt {
  names: [string, string];
  /** The element made, or why there is none. */
  result: number | 'nothing' | 'not held';
}

export interface AlchemyObservation {
  elements: Element[];
  target: number;
  limited: boolean;
  /** Copies held of each element. With unlimited materials, 1 stands for any number. */
  inventory: number[];
  last?: Attempt;
}

export interface AlchemyBoard extends AlchemyTask {
  inventory: number[];
  attempts: Attempt[];
}

export function canCombine({ inventory, limited }: AlchemyObservation, one: number, other: number): boolean {
  return limited && one === other ? inventory[one] > 1 : inventory[one] > 0 && inventory[other] > 0;
}

/** The names of each pair that can be combined now. */
export function heldPairs(observation: AlchemyObservation): string[][] {
  const pairs = pairsOf(range(observation.elements.length)).filter((pair) =>
    canCombine(observation, ...pair),
  );
  return pairs.map((pair) => pair.map((element) => observation.elements[element].name));
}

export function startAlchemy(task: AlchemyTask, stepLimit: number): Game<AlchemyObservation, AlchemyAction> {
  const { graph, target, stock } = task;
  const { elements, recipes } = graph;
  const limited = stock !== null;
  const attempts: Attempt[] = [];
  const startingInventory = elements.map(({ tier }) => (tier === 0 ? (stock ?? 1) : 0));
  let observation: AlchemyObservation = { elements, target, limited, inventory: startingInventory };

  return {
    observe: () => observation,
    step(names) {
      if (names === null) return { reward: 0, stop: 'malformed' };
      const [one, other] = names.map((name) => elements.findIndex((element) => element.name === name));
      const held = canCombine(observation, one, other);
      const product = held ? productOf(recipes, one, other) : undefined;
      const inventory = [...observation.inventory];
      if (held && limited) for (const input of [one, other]) inventory[input]--;
      if (product !== undefined) inventory[product] = limited ? inventory[product] + 1 : 1;

      const last: Attempt = { names, result: product ?? (held ? 'nothing' : 'not held') };
      attempts.push(last);
      observation = { elements, target, limited, inventory, last };
      if (product === target) return { reward: successReward(attempts.length, stepLimit), stop: 'success' };
      if (limited && sum(inventory) < 2) return { reward: 0, stop: 'failure' };
      return { reward: 0, signals: { stalled: product === undefined } };
    },
    state: () => observation.inventory.join(),
    board: (): AlchemyBoard => ({ ...task, inventory: observation.inventory, attempts: [...attempts] }),
  };
}
