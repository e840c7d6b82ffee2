import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Option } from 'commander';
import { InputError } from '../core/errors';
import { describeReach, reachOf, reachWarnings } from '../envs/search/reach';
import { MissingCorpusError, readQuestionFiles } from '../logs/read/questions';
import { environmentsOf, type Config } from '../training/config/schema';
import type { Setup } from '../rollouts/spec';
import { printAside } from './output';

export interface QuestionFlags {
  questions?: string;
  corpus?: string;
}

export const questionsOption = (): Option =>
  new Option('--questions <file>', 'search for your own questions');

export const corpusOption = (): Option =>
  new Option('--corpus <file>', 'the passages to search, if the question file has none');

async function open(path: string): Promise<File> {
  const status = await stat(path).catch(() => undefined);
  if (!status?.isFile()) throw new InputError(`Cannot open ${path}: there is no such file.`);
  return new File([await openAsBlob(path)], basename(path));
}

/** The dataset that --questions and --corpus name, if they do. What was skipped goes to standard error. */
export async function loadQuestions(
  { questions, corpus }: QuestionFlags,
  config: Config,
): Promise<Setup['dataset']> {
  if (questions === undefined) {
    if (corpus !== undefined) throw new InputError('--corpus needs --questions.');
    return undefined;
  }
  if (!environmentsOf(config).includes('search')) {
    throw new InputError('--questions is for the search environment. Try the preset spader-search.');
  }
  const files = await Promise.all([questions, corpus ?? []].flat().map(open));
  const { content, warnings } = await readQuestionFiles(files).catch((error: unknown) => {
    if (error instanceof MissingCorpusError && !corpus) error.message += ' Name the corpus with --corpus.';
    throw error;
  });
  const reach = reachOf(content);
  printAside(describeReach(reach));
  for (const warning of [...warnings, ...reachWarnings(reach)]) printAside(`warning: ${warning}`);
  return { environment: 'search', name: files.map((file) => file.name).join(' and '), content };
}
