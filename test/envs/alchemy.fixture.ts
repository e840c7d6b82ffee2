import type { AlchemyTask } from '../../src/envs/alchemy/tasks';
import type { Fixture } from './fixture';

export default {
  variants: [{ level: 'easy' }, { level: 'hard' }],
  twin(task, rng) {
    const { elements, recipes } = task.graph;
    const base = rng.shuffled(elements.flatMap(({ tier }, element) => (tier === 0 ? [element] : [])));
    const relabelled = recipes.map(({ first, second, product }) => {
      const inputs = [base[first] ?? first, base[second] ?? second];
      return { first: Math.min(...inputs), second: Math.max(...inputs), product };
    });
    return { ...task, graph: { ...task.graph, recipes: relabelled } };
  },
  winningReplies({ graph: { elements, recipes }, target, stock }) {
    const craft = (element: number): string[] => {
      if (elements[element].tier === 0) return [];
      const { first, second } = recipes.find(({ product }) => product === element)!;
      return [
        ...craft(first),
        ...craft(second),
        `<answer>${elements[first].name} + ${elements[second].name}</answer>`,
      ];
    };
    return stock === null ? [...new Set(craft(target))] : craft(target);
  },
} satisfies Fixture<AlchemyTask>;
