/** What the environments' brief texts have in common. */

/** The word that comes before a note, whether it is read or written. */
export const NOTE = 'note';
export const UNKNOWN = '?';

export const BRIEF_FORMAT = 'Think if you like, then give your reply alone on the last line.';

export function replyWords(reply: string): string[] {
  return reply.trim().split('\n').at(-1)!.match(/\S+/g) ?? [];
}

/** Joins the words that are there. */
export function phrase(...words: (string | false | undefined)[]): string {
  return words.filter(Boolean).join(' ');
}
