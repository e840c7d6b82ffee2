/** Situation puzzles in AR-Bench's format: a JSON array of stories, or one story, or one on each line. */
import * as z from 'zod';
import { InputError, messageOf } from '../../core/errors';

export const MAX_STORY_FILE_CHARACTERS = 20_000_000;
const MAX_STORIES = 5000;
/** Each fact is a candidate that the small policy weighs on every turn. */
const MAX_FACTS = 30;

export interface StoryFact {
  statement: string;
  question: string;
}

export interface StoryRecord {
  surface: string;
  bottom: string;
  facts: StoryFact[];
}

const prose = z.string({ error: 'must be text' }).trim().min(1, 'must not be empty');
const storySchema = z.object(
  { surface: prose, bottom: prose, story_tree: z.unknown().optional() },
  { error: 'must be an object with a "surface" and a "bottom"' },
);
const nodeSchema = z.object({
  value: z.string().trim().catch(''),
  key_question: z.string().trim().catch(''),
  children: z.array(z.unknown()).catch([]),
});

/** Each node's fact with the question that it confirms, from the root down, level by level. */
function factsOf(tree: unknown): StoryFact[] {
  const facts: StoryFact[] = [];
  const queue = [tree];
  for (const item of queue) {
    const node = nodeSchema.safeParse(item).data;
    if (node?.value && node.key_question) facts.push({ statement: node.value, question: node.key_question });
    if (facts.length === MAX_FACTS) break;
    for (const child of node?.children ?? []) queue.push(child);
  }
  return facts;
}

function recordsOf(text: string, name: string): unknown[] {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim());
  const oneALine = lines.length > 1 && /^\{.*\}$/s.test(lines[0].trim());
  return (oneALine ? lines : [text]).flatMap((json, index) => {
    try {
      return JSON.parse(json);
    } catch (error) {
      throw new InputError(
        `${oneALine ? `Story ${index + 1} of ` : ''}${name} is not valid JSON: ${messageOf(error)}`,
      );
    }
  });
}

/** The file as a dataset for the `puzzles` environment. */
export function readStories(
  text: string,
  name: string,
): { environment: 'puzzles'; name: string; content: StoryRecord[] } {
  if (text.length > MAX_STORY_FILE_CHARACTERS)
    throw new InputError(
      `${name} is too large: the limit for stories is ${MAX_STORY_FILE_CHARACTERS / 1e6} MB.`,
    );
  const records = text.trim() ? recordsOf(text.trim(), name) : [];
  if (records.length === 0) throw new InputError(`${name} holds no stories.`);
  if (records.length > MAX_STORIES)
    throw new InputError(`${name} holds ${records.length} stories, and the limit is ${MAX_STORIES}.`);

  const content = records.map((record, index) => {
    const { data, error } = storySchema.safeParse(record);
    if (data) return { surface: data.surface, bottom: data.bottom, facts: factsOf(data.story_tree) };
    const [{ path, message }] = error.issues;
    throw new InputError(
      `Story ${index + 1} of ${name}${path.length ? `: "${path.join('.')}"` : ''} ${message}.`,
    );
  });
  return { environment: 'puzzles', name, content };
}
