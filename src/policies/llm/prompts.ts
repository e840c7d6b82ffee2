/** What a model is told, beyond the environment's own text. */
import { InputError } from '../../core/errors';
import { mapValues } from '../../core/lists';
import { episodeOutcome, noteText, type Episode, type Note } from '../../core/rollout';

export const PROMPTS = {
  solve: {
    title: 'Solving a task',
    help: 'The system prompt. {rules} becomes the rules of the task.',
    needs: ['{rules}'],
    initial: '{rules}',
  },
  note: {
    title: 'Reading the note',
    help: 'Added to the system prompt in a sequence of tasks. {note} becomes the note.',
    needs: ['{note}'],
    initial: 'Here is your note from earlier tasks of this kind. It may hold mistakes.\n\n{note}',
  },
  update: {
    title: 'Rewriting the note',
    help: 'Sent between tasks. It may use {note}, {transcript}, {reward} and {closing}, and must ask for <note> tags.',
    needs: ['{transcript}', '<note>'],
    initial: `You have just played one task of a series. Your note is all that you will remember in the next.

## Your note so far
{note}

## The task you played
{transcript}

## How it ended
{closing} Your reward was {reward}.

Rewrite the note. Keep what helped, drop what proved wrong, and add the facts you found and the tactics that worked. Say where you are unsure. Keep it short, and useful beyond this one task.
Give the whole new note, in Markdown, once, between <note> and </note>. It replaces the old one.`,
  },
};

export type PromptName = keyof typeof PROMPTS;
export type Prompts = Record<PromptName, string>;

/** What decides a model's replies, beside the model and the environment. */
export interface Prompting {
  prompts: Prompts;
  temperature?: number;
}

export const DEFAULT_PROMPTS: Prompts = mapValues(PROMPTS, ({ initial }) => initial);

/** What an edited prompt lacks, without which the model could not play. */
export function missingFrom(name: PromptName, template: string): string | undefined {
  return PROMPTS[name].needs.find((needed) => !template.includes(needed));
}

export function checkPrompts(prompts: Prompts): void {
  for (const name of Object.keys(PROMPTS) as PromptName[]) {
    const missing = missingFrom(name, prompts[name]);
    if (missing) throw new InputError(`The ${name} prompt must hold ${missing}.`);
  }
}

/** In one pass, so that a model which writes "{note}" changes nothing. */
function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (whole, name) =>
    Object.hasOwn(values, name) ? values[name] : whole,
  );
}

function shown(note: Note = ''): string {
  return noteText(note) || '(There is no note.)';
}

/** Without a note, for a task that stands alone. */
export function solvePrompt(prompts: Prompts, rules: string, note?: Note): string {
  const system = fill(prompts.solve, { rules });
  return note === undefined
    ? system
    : `${system}\n\n${fill(prompts.note, { note: shown(note) })}`.trimStart();
}

/** As in CoD, the transcript stops at the last reply: what that action revealed is not in it. */
export function updatePrompt(prompts: Prompts, solved: Episode): string {
  const turns = solved.turns.map(
    ({ observation, action }) => `Environment: ${observation}\n\nYou: ${action}`,
  );
  return fill(prompts.update, {
    note: shown(solved.note),
    transcript: [solved.rules, ...turns].filter(Boolean).join('\n\n'),
    reward: String(Number(episodeOutcome(solved).toFixed(3))),
    closing: solved.closing ?? '',
  });
}

export function tagNote(note: string): string {
  return `<note>${note}</note>`;
}

/** The note in a reply, if each tag occurs exactly once and in order. */
export function readNote(reply: string): string | null {
  const parts = reply.split(/(<\/?note>)/);
  return parts.length === 5 && parts[1] === '<note>' && parts[3] === '</note>' ? parts[2].trim() : null;
}
