/** From chat messages to turns: what the agent said is an action, and all else is what it observed. */
import type { Episode, Turn } from '../../core/rollout';
import { decoded } from './json';
import { at, isRow, rowsIn, toNumber, toText, type Row } from './values';

export interface Message {
  role: string;
  text: string;
  reasoning?: string;
  tokens?: number;
  /** In the agent's voice, but not sampled from it. */
  masked?: boolean;
  advantage?: number;
  /** It ran into the token limit. */
  cutOff?: boolean;
}

export type Transcript = Pick<Episode, 'turns' | 'rules' | 'closing'> & { cutOff: boolean };

const CHARACTERS_PER_TOKEN = 4;

export function estimateTokens(text: string): number {
  return Math.max(1, Math.round(text.length / CHARACTERS_PER_TOKEN));
}

function partText(part: unknown): string {
  if (!isRow(part)) return toText(part);
  if (part.type === 'tool_use') return callText(part);
  return contentText(part.text ?? part.thinking ?? part.content ?? `[${toText(part.type) || 'attachment'}]`);
}

/** Content is a string, null, or a list of parts. */
export function contentText(content: unknown): string {
  return Array.isArray(content) ? content.map(partText).join('\n') : toText(content);
}

/** `name(arguments)`, from OpenAI's nested call, a flat one, or either as a JSON string. */
function callText(encoded: unknown): string {
  const call = decoded(encoded);
  if (!isRow(call)) return toText(call);
  const { name, function_name, arguments: given, input } = isRow(call.function) ? call.function : call;
  return `${toText(name ?? function_name)}(${toText(given ?? input)})`;
}

const ROLES = new Map([
  ['agent', 'assistant'],
  ['gpt', 'assistant'],
  ['model', 'assistant'],
  ['human', 'user'],
  ['developer', 'system'],
]);

export function readMessage(row: Row): Message {
  const role = toText(row.role ?? row.from).toLowerCase();
  const calls = decoded(row.tool_calls);
  const lines = [contentText(row.content ?? row.value), ...(Array.isArray(calls) ? calls.map(callText) : [])];
  return {
    role: ROLES.get(role) ?? role,
    text: lines.filter(Boolean).join('\n'),
    reasoning: contentText(row.reasoning_content ?? row.reasoning) || undefined,
    tokens: toNumber(at(row, 'usage.completion_tokens')),
    cutOff: (row.finish_reason ?? at(row, 'raw_data.finish_reason')) === 'length',
  };
}

/** A list of messages, or plain text said by `role`. */
export function readMessages(value: unknown, role: string): Message[] {
  if (Array.isArray(value)) return rowsIn(value).map(readMessage);
  return value === null || value === undefined ? [] : [{ role, text: toText(value) }];
}

/** Examples in a prompt are observed, even those in the agent's voice. */
export function asPrompt(messages: Message[]): Message[] {
  return messages.map((one) => (one.role === 'assistant' ? { ...one, role: 'example' } : one));
}

/** What was said before the agent's first turn, which is the task when nothing else names it. */
export function openingOf(messages: Message[]): string {
  const first = messages.findIndex(({ role }) => role === 'assistant');
  return messages
    .slice(0, first < 0 ? undefined : first)
    .map(({ text }) => text)
    .join('\n');
}

function turnOf(observation: string, message: Message): Turn {
  const [, thought, rest] = /^\s*<think>([^]*?)<\/think>\s*([^]*)$/.exec(message.text) ?? [];
  const reasoning = message.reasoning ?? thought?.trim();
  const tokens = Math.max(0, message.tokens ?? estimateTokens(message.text + (message.reasoning ?? '')));
  const turn: Turn = {
    observation,
    action: message.reasoning ? message.text : (rest ?? message.text),
    reward: {},
    tokens,
  };
  if (reasoning) turn.reasoning = reasoning;
  if (message.masked) turn.masked = true;
  if (message.advantage !== undefined) turn.loggedAdvantage = message.advantage;
  return turn;
}

export function transcriptOf(messages: Message[]): Transcript {
  const transcript: Transcript = { turns: [], cutOff: messages.some((message) => message.cutOff) };
  let observed: string[] = [];
  messages.forEach((message, index) => {
    const { role, text } = message;
    if (role === 'system' && index === 0) transcript.rules = text;
    else if (role !== 'assistant') observed.push(role === 'user' ? text : `[${role}] ${text}`);
    else {
      transcript.turns.push(turnOf(observed.join('\n\n'), message));
      observed = [];
    }
  });
  if (transcript.turns.length === 0) transcript.turns.push(standIn(observed.join('\n\n')));
  else if (observed.length > 0) transcript.closing = observed.join('\n\n');
  return transcript;
}

/** Rewards sit on turns, so a rollout in which the agent never spoke needs one to hold its reward. */
export function standIn(observation: string): Turn {
  return { observation, action: '', reward: {}, tokens: 0, masked: true };
}

export function isStandIn({ masked, action, tokens }: Turn): boolean {
  return masked === true && action === '' && tokens === 0;
}

/** A role alone on its line, or glued to the text before it and followed by a blank line, as in Llama 3. */
const ROLE_LINE =
  /(?:\n|(?<=<\/tool_(?:call|response)>))(user|tool|assistant)\r?\n|(?<=\S)(user|ipython|assistant)\n\n/g;

/**
 * A completion decoded without its special tokens, in which only bare role names mark the turns.
 * A model can write those names too, so the split is a guess, and needs the roles to alternate.
 */
export function splitFlattened(text: string): Message[] {
  const messages: Message[] = [];
  let role = 'assistant';
  let start = 0;
  for (const match of text.matchAll(ROLE_LINE)) {
    const next = match[1] ?? match[2];
    if ((next === 'assistant') === (role === 'assistant')) continue;
    messages.push({ role, text: text.slice(start, match.index) });
    [role, start] = [next, match.index + match[0].length];
  }
  const rest = text.slice(start);
  if (role === 'assistant' || rest.trimStart().startsWith('<tool_response>'))
    return [...messages, { role, text: rest }];
  // Nothing answers this last role name, so it was the model's own text.
  const previous = messages.pop()!;
  return [...messages, { ...previous, text: `${previous.text}\n${role}\n${rest}` }];
}
