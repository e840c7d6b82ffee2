import { maximum, range } from '../../core/math';
import type { Rng } from '../../core/rng';
import { generateGraph, LEVELS, type Graph, type Level } from './graph';

export interface AlchemyTask {
  graph: Graph;
  target: number;
  /** Copies of each base element, or null when materials are unlimited. */
  stock: number | null;
}

/** A tier is drawn with weight tier + 1, then one of its elements, without replacement. */
function drawTargets({ elements, targets }: Graph, count: number, rng: Rng): number[] {
  const left = [...targets];
  const drawn: number[] = [];
  while (drawn.length < count && left.length > 0) {
    const tiers = left.map((element) => elements[element].tier);
    const weights = tiers.map((tier) => (tier + 1) / tiers.filter((other) => other === tier).length);
    drawn.push(...left.splice(rng.weighted(weights), 1));
  }
  return rng.shuffled(drawn);
}

/** The base elements that one copy uses up, by each element's first recipe. */
function materialsOf(element: number, graph: Graph): number[] {
  const recipe = graph.recipes.find(({ product }) => product === element);
  return recipe ? [...materialsOf(recipe.first, graph), ...materialsOf(recipe.second, graph)] : [element];
}

/** The authors count each intermediate once, which leaves some tasks unsolvable. This counts every copy. */
function drawStock(target: number, graph: Graph, rng: Rng): number {
  const materials = materialsOf(target, graph);
  const needed = maximum(materials.map((element) => materials.filter((other) => other === element).length));
  return Math.round(needed * rng.uniform(1.5, 2));
}

export function generateTasks(level: Level, count: number, rng: Rng): AlchemyTask[] {
  const graph = generateGraph(level, rng);
  const targets = drawTargets(graph, count, rng);
  return range(count).map((position) => {
    const target = targets[position % targets.length];
    return { graph, target, stock: LEVELS[level].limited ? drawStock(target, graph, rng) : null };
  });
}
