import { InputError } from '../../core/errors';
import { range } from '../../core/math';
import { questionSetSchema, type Question, type QuestionSet } from './questionSet';
import type { AgentWorld } from '../agent';
import type { Dataset } from '../contract';
import { SearchAgent } from './agent';
import { startSearch, type SearchAction, type SearchLimits, type SearchObservation } from './game';
import { Library } from './library';
import { searchText } from './text';
import { loadWordNet } from './wordnet';

export type SearchWorld = AgentWorld<Question, SearchObservation, SearchAction>;

interface Shelf {
  questions: Question[];
  library: Library;
}

function shelve({ questions, passages }: QuestionSet, titlesOnly: boolean): Shelf {
  return { questions, library: new Library(passages, titlesOnly) };
}

function shelveOwn({ name, content }: Dataset): Shelf {
  const { data, error } = questionSetSchema.safeParse(content);
  if (data) return shelve(data, false);
  const [{ path, message }] = error.issues;
  throw new InputError(`${name} is not a set of questions and passages (${[...path, message].join(': ')}).`);
}

/** Indexed once, however many runs follow. */
let wordNet: Shelf | undefined;

export async function loadSearch(limits: SearchLimits, dataset?: Dataset): Promise<SearchWorld> {
  const { questions, library } = dataset
    ? shelveOwn(dataset)
    : (wordNet ??= shelve(await loadWordNet(), true));
  const within = (split: Question['split']): Question[] => {
    const own = questions.filter((question) => question.split === split);
    return own.length > 0 ? own : questions;
  };
  const splits = { train: within('train'), test: within('test') };
  return {
    stepLimit: limits.turns,
    createTasks: (rng, count, split) => range(count).map(() => rng.pick(splits[split])),
    start: (question) => startSearch(question, library, limits),
    text: searchText,
    createAgent: (first, _, rng) => new SearchAgent(first, rng),
  };
}
