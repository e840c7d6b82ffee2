/** The user's own questions and passages, from a question file and, if that has no passages, a corpus file. */
import { InputError, messageOf } from '../../../core/errors';
import {
  QUESTION_LIMITS,
  type Answer,
  type Passage,
  type Question,
  type QuestionSet,
} from '../../../envs/search/questionSet';
import { normaliseName } from '../../../envs/search/words';
import { openContainer } from '../containers';
import { openContent } from '../containers/content';
import type { Entry as FileRecord } from '../containers/entry';
import { decoded } from '../json';
import { withUsualNames } from '../names';
import { isRow, type Row } from '../values';
import { FORMATS, type Entry } from './formats';

/** Without a `split`, one question in this many is held out. */
const HOLD_OUT_EVERY = 4;
const MAX_WARNINGS = 20;
const MAX_SKIPPED = 20_000;

export interface LoadedQuestions {
  content: QuestionSet;
  /** What was skipped, and where. */
  warnings: string[];
}

/** The questions are fine, but there is nothing to search. */
export class MissingCorpusError extends InputError {
  override name = 'MissingCorpusError';
}

type Draft = Omit<Question, 'split'> & Partial<Pick<Question, 'split'>>;

function refuseBeyond(count: number, limit: 'questions' | 'passages', file: File): void {
  if (count <= QUESTION_LIMITS[limit]) return;
  const most = QUESTION_LIMITS[limit].toLocaleString('en');
  throw new InputError(`${file.name} goes past the limit of ${most} ${limit}. Load a part of it.`);
}

async function* recordsOf(file: File): AsyncGenerator<FileRecord> {
  if (file.size > QUESTION_LIMITS.bytes) {
    const [size, limit] = [file.size, QUESTION_LIMITS.bytes].map((bytes) => Math.ceil(bytes / 1e6));
    throw new InputError(`${file.name} has ${size} MB, and the limit is ${limit} MB. Load a part of it.`);
  }
  try {
    const content = await openContent({ path: file.name, blob: file });
    if ((await content.read(QUESTION_LIMITS.bytes, QUESTION_LIMITS.bytes + 1)).length > 0)
      throw new InputError(
        `Unpacked, it has more than ${QUESTION_LIMITS.bytes / 1e6} MB. Load a part of it.`,
      );
    if (content.fault) throw new InputError(`It ends early, as ${content.fault}.`);
    for await (const { entries } of (await openContainer(file.name, content)).batches()) {
      for (const record of entries) {
        // WebQSP keeps all of its questions in one object.
        const nested = 'row' in record && record.row.Questions;
        if (!Array.isArray(nested)) yield record;
        else
          for (const [index, row] of nested.entries())
            yield { where: `question ${index + 1}`, row: Object(row) };
      }
    }
  } catch (error) {
    throw new InputError(`Cannot read ${file.name}. ${messageOf(error)}`);
  }
}

/** A table holds a list as text, and a set with one `answer` to each question may list its names. */
function withAnswers(record: Row): Row {
  const { question, answer, answers, split, golden_answers: names = decoded(answer) } = record;
  if (question === undefined) return record;
  const isOne = answers === undefined && names !== undefined && !isRow(names);
  return {
    ...record,
    split: split === '' ? undefined : split,
    ...(isOne ? { answers: [names] } : answers !== undefined && { answers: decoded(answers) }),
  };
}

/** The entry, or why the record is not one. */
function entryOf(record: Row): Entry | string {
  const field = Object.keys(FORMATS).find((key) => key in record);
  if (!field) return 'it has neither "question" and "answers" nor a passage\'s "text"';
  const { data, error } = FORMATS[field].safeParse(record);
  return data ?? `${error.issues[0].path.join('.')} ${error.issues[0].message}`;
}

/** Blank names go, and an answer that is listed twice counts once. */
function distinctAnswers(answers: string[][]): Answer[] {
  const byName = new Map<string, string[]>();
  for (const aliases of answers) {
    const names = aliases.map((name) => name.trim()).filter(Boolean);
    if (names.length === 0) continue;
    const key = normaliseName(names[0]);
    byName.set(key, [...new Set([...(byName.get(key) ?? []), ...names])]);
  }
  return [...byName.values()].map((names) => ({ names }));
}

/** Unless the file marks some for testing, every fourth of the unmarked is held out, from the second on. */
function withSplits(drafts: Draft[]): Question[] {
  const isMarked = drafts.some(({ split }) => split === 'test');
  // By text, so that a repeated question cannot fall on both sides.
  const texts = new Set(drafts.filter(({ split }) => !split && !isMarked).map(({ text }) => text));
  const heldOut = new Set([...texts].filter((_, index) => index % HOLD_OUT_EVERY === 1));
  return drafts.map((draft) => ({
    ...draft,
    split: draft.split ?? (heldOut.has(draft.text) ? 'test' : 'train'),
  }));
}

/** Either kind of record may stand in any of the files. Throws an InputError if they cannot be played. */
export async function readQuestionFiles(files: File[]): Promise<LoadedQuestions> {
  const drafts: Draft[] = [];
  const passages = new Map<string, Passage>();
  const skipped: string[] = [];

  /** Returns why the entry was not taken. */
  function take({ question, passages: found = [] }: Entry): string | undefined {
    for (const passage of found) if (passage.text) passages.set(`${passage.title}\n${passage.text}`, passage);
    if (!question) return undefined;
    const answers = distinctAnswers(question.answers);
    if (answers.length === 0) return 'the question has no named answers';
    if (answers.length > QUESTION_LIMITS.answers)
      return `it has more than ${QUESTION_LIMITS.answers} answers`;
    drafts.push({ ...question, answers });
    return undefined;
  }

  for (const file of files) {
    for await (const record of recordsOf(file)) {
      const entry = 'row' in record ? entryOf(withAnswers(withUsualNames(record.row))) : record.fault;
      const problem = typeof entry === 'string' ? entry : take(entry);
      if (problem) skipped.push(`Skipped ${record.where} of ${file.name}: ${problem}.`);
      if (skipped.length > MAX_SKIPPED)
        throw new InputError(`Too much of ${file.name} cannot be read. ${skipped[0]}`);
      refuseBeyond(drafts.length, 'questions', file);
      refuseBeyond(passages.size, 'passages', file);
    }
  }

  const names = files.map((file) => file.name).join(' or ');
  if (drafts.length === 0)
    throw new InputError(`There is no question in ${names}. ${skipped[0] ?? ''}`.trim());
  if (passages.size === 0) {
    throw new MissingCorpusError(
      `There are no passages to search in ${names}. Add a corpus file with one {"title", "text"} a line. ${skipped[0] ?? ''}`.trim(),
    );
  }
  const questions = withSplits(drafts);
  const warnings = skipped.slice(0, MAX_WARNINGS);
  if (skipped.length > MAX_WARNINGS) warnings.push(`Skipped ${skipped.length - MAX_WARNINGS} more.`);
  if (new Set(questions.map(({ split }) => split)).size === 1) {
    warnings.push('No question is held out, so evaluation uses the training questions.');
  }
  return { content: { questions, passages: [...passages.values()] }, warnings };
}
