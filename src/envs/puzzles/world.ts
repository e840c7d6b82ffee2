import { InputError } from '../../core/errors';
import { range } from '../../core/math';
import type { AgentWorld } from '../agent';
import type { Resources } from '../contract';
import { startInquiry, type Reply } from '../inquiry/game';
import { ask, inquiryText } from '../inquiry/text';
import type { PuzzlesOptions } from './options';
import { PuzzleAgent, TRUTH_OF, type PuzzleSeen } from './agent';
import { puzzleInquiry, type PuzzleGiven, type Ruling } from './game';
import { findInBank } from './judge';
import { dealTask, splitStories, type PuzzleTask } from './stories';

const INTRODUCTION = `Work out the story behind this scene by asking yes-or-no questions. The judge replies Yes, No or Unknown.
The answer is your explanation, in a few plain sentences. It scores by the words that it shares with the solution.`;

function listBank({ bank }: PuzzleGiven): string {
  const lines = bank.map(({ question, statement }) => `- ${question} (${statement})`);
  return `The judge knows only these questions. After each stands the statement that a Yes confirms:\n${lines.join('\n')}`;
}

/** Where no statement on the scene is false, the list of them would be the solution. So each has to be asked for. */
function listQuestions({ bank }: PuzzleGiven): string {
  const lines = bank.map(({ question }) => `- ${question}`);
  return `The judge knows only these questions. A Yes comes with the statement that it confirms:\n${lines.join('\n')}`;
}

export function createPuzzles(
  { asides, turns, slip }: PuzzlesOptions,
  { dataset, judge }: Resources,
): AgentWorld<PuzzleTask, PuzzleSeen, Reply, PuzzleAgent> {
  const stories = splitStories(dataset);
  const all = [...stories.train, ...stories.test];
  const withholds = !judge && all.some(({ herrings }) => herrings.length === 0);
  const list = withholds ? listQuestions : listBank;
  const bare = all.findIndex(({ facts }) => facts.length === 0);
  if (!judge && bare >= 0) {
    throw new InputError(
      `Story ${bare + 1} of ${dataset?.name} has no story_tree with key questions, so only a model can judge it. Choose a judge model, or add the tree.`,
    );
  }
  return {
    stepLimit: turns,
    createTasks: (rng, count, split) =>
      range(count).map(() => dealTask(rng.pick(stories[split]), asides, rng)),
    start: (task) => startInquiry(puzzleInquiry(task, judge)),
    text: inquiryText<PuzzleGiven, Ruling>({
      // A model as judge takes any question, so the bank, which hints at the solution, stays hidden.
      rules: (given) => `${INTRODUCTION}\nScene: ${given.surface}${judge ? '' : `\n${list(given)}`}`,
      examples: () => ['Your question?', 'Your explanation.'],
      feedback({ question, verdict }, { bank }) {
        const confirmed = withholds && verdict === 'Yes' && bank[findInBank(question, { cards: bank })];
        return `${question} ${verdict}.${confirmed ? ` ${confirmed.statement}` : ''}`;
      },
      choices: ({ bank }) =>
        judge ? [] : bank.map(({ question }) => ({ label: question, reply: ask(question) })),
    }),
    createAgent: ({ given }, _, rng) => new PuzzleAgent(given, { slip, rng }),
    potentials: ({ cards }, agent) => agent.belief.potentials(cards.map(({ verdict }) => TRUTH_OF[verdict])),
  };
}
