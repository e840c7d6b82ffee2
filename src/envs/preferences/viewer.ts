/** The parts of a world that both movie tasks share. */
import { range } from '../../core/math';
import type { AgentWorld } from '../agent';
import type { Reply } from '../inquiry/game';
import { ask, type Wording } from '../inquiry/text';
import type { ViewerAgent } from './agent';
import {
  ATTRIBUTES,
  drawViewer,
  FLAT,
  type CatalogueOptions,
  type Movie,
  type ViewerTask,
} from './catalogue';
import { writeQuestion, type Catalogue, type Comparison, type ViewerSeen } from './game';

export type ViewerWorld = AgentWorld<ViewerTask, ViewerSeen, Reply, ViewerAgent>;

export function viewerTasks(
  options: CatalogueOptions & { turns: number },
): Pick<ViewerWorld, 'stepLimit' | 'createTasks' | 'potentials'> {
  return {
    stepLimit: options.turns,
    createTasks: (rng, count) => range(count).map(() => drawViewer(options, rng)),
    potentials: (task, agent) => agent.potentials(task.weights),
  };
}

export function listMovies(movies: Movie[]): string {
  return movies.map(({ name, scores }) => `${name}: ${scores.join(', ')}`).join('\n');
}

export function viewerRules({ seen }: Catalogue): string {
  return `A viewer values a movie by a weighted sum of its scores for ${ATTRIBUTES.join(', ')}. The ${ATTRIBUTES.length} weights are hidden, each from 0 to 1. The viewer has seen these movies:
${listMovies(seen)}
A question has two lines: your current estimate of the weights, and two of these movies to compare. Write no other numbers in it. The reply is Yes, No or Equal.`;
}

export const exampleQuestion = ({ seen }: Catalogue): string => writeQuestion(FLAT, seen[0], seen[1]);

export function describeComparison({ pair, verdict }: Comparison, { seen }: Catalogue): string {
  return `${seen[pair[0]].name} over ${seen[pair[1]].name}? ${verdict}.`;
}

/** Each movie against the next in the list. Other pairs and a better estimate can be typed. */
export function neighbourQuestions({
  seen,
}: Catalogue): ReturnType<Wording<Catalogue, Comparison>['choices']> {
  return seen.slice(1).map((movie, index) => ({
    label: `${seen[index].name} over ${movie.name}?`,
    reply: ask(writeQuestion(FLAT, seen[index], movie)),
  }));
}
