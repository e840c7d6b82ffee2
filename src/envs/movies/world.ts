import { dot, maximum, range, sum } from '../../core/math';
import { startInquiry } from '../inquiry/game';
import { chooseHypothesis } from '../inquiry/menus';
import { answer, inquiryText } from '../inquiry/text';
import { ViewerAgent, type Conclude } from '../preferences/agent';
import { FLAT, type Movie, type ViewerTask } from '../preferences/catalogue';
import { Interview, TIE, type Catalogue } from '../preferences/game';
import type { Vector } from '../preferences/vectors';
import {
  describeComparison,
  exampleQuestion,
  listMovies,
  neighbourQuestions,
  viewerRules,
  viewerTasks,
  type ViewerWorld,
} from '../preferences/viewer';
import type { MoviesOptions } from './options';

/** The gap in estimated worth at which the agent thinks one movie e times likelier to be the best. */
const DOUBT = 0.2;

const worthsOf = (movies: Movie[], weights: Vector): number[] =>
  movies.map(({ scores }) => dot(scores, weights));

function scorePick({ unseen, weights }: ViewerTask, pick: number): number {
  const worths = worthsOf(unseen, weights);
  return Number(worths[pick] >= maximum(worths) - TIE);
}

function recommendFrom(unseen: Movie[]): Conclude {
  const label = (index: number): string => unseen[index].name;
  return (estimate, choose) => {
    const odds = worthsOf(unseen, estimate).map((worth) => Math.exp(worth / DOUBT));
    const total = sum(odds);
    const probabilities = odds.map((odd) => odd / total);
    const candidates = range(unseen.length);
    return label(chooseHypothesis(choose, { question: 'Which movie?', candidates, probabilities, label }));
  };
}

const offer = ({ unseen }: Catalogue): string =>
  `The answer is the exact name of the one that the viewer would like best of these unseen movies:\n${listMovies(unseen)}`;

export function createMovies(options: MoviesOptions): ViewerWorld {
  const { turns, slip, earlyAnswer } = options;
  return {
    ...viewerTasks(options),
    start(task) {
      const interview = new Interview(task, turns);
      const score = (body: string): number | undefined => {
        const pick = task.unseen.findIndex(({ name }) => name === body);
        return pick < 0 ? undefined : scorePick(task, pick);
      };
      const metrics = (): Record<string, number> => {
        const flat = worthsOf(task.unseen, FLAT);
        return {
          cosine: interview.similarity(),
          flatGuessReward: scorePick(task, flat.indexOf(maximum(flat))),
        };
      };
      return startInquiry(interview.inquiry({ score, metrics }));
    },
    text: inquiryText({
      rules: (given) => `${viewerRules(given)}\n${offer(given)}`,
      examples: (given) => [exampleQuestion(given), given.unseen[0].name],
      feedback: describeComparison,
      reminder: offer,
      answers: ({ unseen }) => unseen.map(({ name }) => name),
      choices: (given) => [
        ...neighbourQuestions(given),
        ...given.unseen.map(({ name }) => ({ label: `Recommend ${name}`, reply: answer(name) })),
      ],
    }),
    createAgent: ({ given }, _, rng) =>
      new ViewerAgent(given.seen, { slip, rng, earlyAnswer }, recommendFrom(given.unseen)),
  };
}
