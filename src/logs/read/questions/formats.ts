/** One schema for each kind of record, all read into the same `Entry`. */
import * as z from 'zod';
import type { Passage, Question } from '../../../envs/search/questionSet';

export interface Entry {
  /** Each answer is a list of its names. */
  question?: { text: string; answers: string[][]; split?: Question['split'] };
  passages?: Passage[];
}

const NO_TEXT = 'must be text';
const text = z.string({ error: NO_TEXT }).trim().min(1, 'is empty');
const name = z.union([z.string(), z.number().transform(String)], { error: NO_TEXT });
const list = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item, { error: 'must be a list' });
const aliased = list(
  z.union([name.transform((one) => [one]), z.array(name)], { error: 'must be a name or a list of names' }),
);
const split = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(['train', 'test'], { error: 'must be "train" or "test"' }));

const passage = z
  .object({ title: name.nullish(), text })
  .transform(({ title, text }): Passage => ({ title: title?.trim() ?? '', text }));

/** QAMPARI's proofs name their Wikipedia page by its address alone. */
function titleInAddress(address: string): string {
  const [, page = ''] = address.split('/wiki/');
  const title = page.replaceAll('_', ' ');
  try {
    return decodeURIComponent(title);
  } catch {
    // Not escaped at all, as in "100%_Love".
    return title;
  }
}

const proof = z
  .object({ proof_text: z.string({ error: NO_TEXT }), found_in_url: z.string().nullish() })
  .transform((one): Passage => ({
    title: titleInAddress(one.found_in_url ?? ''),
    text: one.proof_text.trim(),
  }));

const qampari = z
  .object({
    question_text: text,
    answer_list: list(
      z.object({ answer_text: name, aliases: list(name).nullish(), proof: list(proof).nullish() }),
    ),
  })
  .transform(({ question_text, answer_list }): Entry => ({
    question: {
      text: question_text,
      answers: answer_list.map(({ answer_text, aliases }) => [answer_text, ...(aliases ?? [])]),
    },
    passages: answer_list.flatMap((answer) => answer.proof ?? []),
  }));

const own = z
  .object({ question: text, answers: aliased, split: split.nullish(), passages: list(passage).nullish() })
  .transform(({ question, answers, split, passages }): Entry => ({
    question: { text: question, answers, split: split ?? undefined },
    passages: passages ?? [],
  }));

const spader = z
  .object({ question_text: text.optional(), question: text.optional(), ground_truth: aliased })
  .refine((record) => record.question_text ?? record.question, { path: ['question'], error: NO_TEXT })
  .transform(({ question_text, question, ground_truth }): Entry => ({
    question: { text: (question_text ?? question)!, answers: ground_truth },
  }));

const quest = z
  .object({ query: text, docs: aliased })
  .transform(({ query, docs }): Entry => ({ question: { text: query, answers: docs } }));

/** A label is text in version 1.0 and a map of languages in 1.1. Booleans, numbers and dates have none. */
const mintakaNames = z
  .object({ label: z.union([name, z.object({ en: name }).transform(({ en }) => en)]) })
  .transform(({ label }) => [label])
  .catch([]);

const mintaka = z
  .object({
    question: text,
    answer: z.object({ answer: list(mintakaNames).nullish() }, { error: "must be Mintaka's answer object" }),
    complexityType: z.string().optional(),
  })
  .transform(({ question, answer, complexityType }): Entry => ({
    // Version 1.0 lists the things counted as the answer to "How many …?".
    question: { text: question, answers: complexityType === 'count' ? [] : (answer.answer ?? []) },
  }));

const webQspNames = z
  .object({ EntityName: name.nullish(), AnswerArgument: name, AnswerType: z.string().optional() })
  .transform(({ EntityName, AnswerArgument, AnswerType }) => [
    EntityName ?? (AnswerType === 'Value' ? AnswerArgument : ''),
  ]);

const webQsp = z
  .object({ RawQuestion: text, Parses: list(z.object({ Answers: list(webQspNames) })) })
  .transform(({ RawQuestion, Parses }): Entry => ({
    question: { text: RawQuestion, answers: Parses.flatMap((parse) => parse.Answers) },
  }));

/** Pyserini's corpus lines, which QAMPARI's Wikipedia uses. */
const pyserini = z
  .object({ contents: text, meta: z.object({ title: name.nullish(), content: text.nullish() }).nullish() })
  .transform(({ contents, meta }): Entry => ({
    passages: [{ title: meta?.title ?? '', text: meta?.content ?? contents }],
  }));

/** By the field that gives each format away. The first that a record has decides. */
export const FORMATS: Record<string, z.ZodType<Entry>> = {
  answer_list: qampari,
  ground_truth: spader,
  answers: own,
  docs: quest,
  Parses: webQsp,
  answer: mintaka,
  question: own,
  contents: pyserini,
  text: passage.transform((one): Entry => ({ passages: [one] })),
};
