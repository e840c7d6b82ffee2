/** SPADER's reply format: a JSON list of queries or of names, between tags. */
import * as z from 'zod';
import { attempt } from '../../core/errors';
import type { StopReason } from '../../core/rollout';
import type { SearchAction } from './game';

export function tagged(tag: 'search' | 'answer', items: string[]): string {
  // Escaped, so that no name can close the tag.
  return `<${tag}>${JSON.stringify(items).replaceAll('<', '\\u003c')}</${tag}>`;
}

const CLOSINGS: Partial<Record<StopReason, string>> = {
  success: 'You answered.',
  failure: 'You answered.',
  malformed: 'Your reply held neither a search nor a well-formed answer.',
};

export const closingOf = (stop: StopReason): string =>
  CLOSINGS[stop] ?? 'You ran out of turns without an answer.';

const strings = z.array(z.union([z.string(), z.number().transform(String)]));

/** The JSON list between a pair of tags, if each occurs once. */
function listBetween(tag: string, reply: string): string[] | undefined {
  const [, open, list, close, ...rest] = reply.split(new RegExp(`(</?${tag}>)`));
  if (open !== `<${tag}>` || close !== `</${tag}>` || rest.length > 1) return undefined;
  return attempt(() => strings.parse(JSON.parse(list)));
}

export function parseReply(reply: string, maxQueries: number): SearchAction {
  const spoken = reply.replace(/<think>(?:(?!<\/?think>).)*<\/think>/gs, '');
  if (spoken.includes('<search>') && !spoken.includes('<answer>')) {
    const queries = listBetween('search', spoken) ?? [];
    return queries.length > 0 && queries.length <= maxQueries
      ? { kind: 'search', queries }
      : { kind: 'bad-search' };
  }
  // A think tag that is left over was nested, unclosed or stray.
  const names = /<\/?think>/.test(spoken) ? undefined : listBetween('answer', spoken);
  return names ? { kind: 'answer', names } : { kind: 'bad-answer' };
}

export function formatReply(action: SearchAction): string {
  if (action.kind === 'search') return tagged('search', action.queries);
  if (action.kind === 'answer') return tagged('answer', action.names);
  return action.kind === 'bad-search' ? '<search>' : '';
}
