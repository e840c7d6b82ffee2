/** From chat messages to turns: what the agent said is an action, and all else is what it observed. */
import type { Episode, ToolCall, Turn } from '../../core/rollout';
import { decoded, unescaped } from './json';
import { withUsualNames } from './names';
import type { FillReplies } from './skim';
import { at, isRow, rowsIn, toNumber, toNumbers, toText, type Row } from './values';

export interface Message extends Pick<Turn, 'calls' | 'logprobs' | 'tokenTexts'> {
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
  if (part.type === 'tool_use') return callText(callOf(part));
  return contentText(
    part.text ?? part.thinking ?? part.reasoning ?? part.content ?? `[${toText(part.type) || 'attachment'}]`,
  );
}

/** Content is a string, null, or a list of parts. */
export function contentText(content: unknown): string {
  return Array.isArray(content) ? content.map(partText).join('\n') : toText(content);
}

/** From OpenAI's nested call, a flat one, or either as a JSON string. */
export function callOf(encoded: unknown): ToolCall {
  const call = decoded(encoded);
  if (!isRow(call)) return { name: '', arguments: toText(call) };
  const own = isRow(call.function) ? call.function : call;
  return {
    name: toText(own.name ?? own.function_name ?? own.function),
    arguments: unescaped(toText(own.arguments ?? own.args ?? own.input ?? own.parameters)),
  };
}

export function callText(call: ToolCall): string {
  return call.name ? `${call.name}(${call.arguments})` : call.arguments;
}

/** Calls that a model wrote out in its reply, as JSON or as Qwen's XML. */
export const WRITTEN_CALL = /<tool_call>((?:(?!<tool_call>)[^])*?)<\/tool_call>/g;

function writtenCalls(text: string): ToolCall[] | undefined {
  if (!text.includes('<tool_call>')) return undefined;
  return [...text.matchAll(WRITTEN_CALL)].map(([, inner]) => {
    const [, name, rest] = /^\s*<function=([^>]+)>([^]*?)(?:<\/function>\s*)?$/.exec(inner) ?? [];
    return name ? { name, arguments: rest.trim() } : callOf(inner.trim());
  });
}

/** A list of numbers, or OpenAI's list of tokens. */
export function logprobsOf(given: unknown): Pick<Turn, 'logprobs' | 'tokenTexts'> {
  const list = isRow(given) ? given.content : given;
  if (!Array.isArray(list) || !isRow(list[0])) return { logprobs: toNumbers(list) };
  const tokens = rowsIn(list);
  const logprobs = toNumbers(tokens.map(({ logprob }) => logprob));
  return { logprobs, tokenTexts: logprobs && tokens.map(({ token }) => toText(token)) };
}

/** A whole rollout's log-probabilities can be placed only if the agent spoke once. */
export function withLogprobs(messages: Message[], given: unknown): Message[] {
  const own = given ? messages.filter(({ role }) => role === 'assistant') : [];
  if (own.length === 1) Object.assign(own[0], logprobsOf(given));
  return messages;
}

const ROLES = new Map([
  ['agent', 'assistant'],
  ['gpt', 'assistant'],
  ['model', 'assistant'],
  ['ai', 'assistant'],
  ['bot', 'assistant'],
  ['llm', 'assistant'],
  ['policy', 'assistant'],
  ['human', 'user'],
  ['developer', 'system'],
]);

const isUsualRole = (role: string): boolean =>
  role === 'user' || role === 'assistant' || role === 'system' || role === 'tool' || ROLES.has(role);

const SPEAKERS = ['speaker', 'sender', 'author', 'who', 'type'];

function roleOf(row: Row): string | undefined {
  const stated = row.role ?? row.from ?? row.Role;
  if (stated !== undefined) return toText(stated).trim().toLowerCase();
  // Fields of these names hold much else, so they count only with a role that is known.
  for (const name of SPEAKERS)
    if (typeof row[name] === 'string' && isUsualRole(row[name].toLowerCase())) return row[name].toLowerCase();
  return undefined;
}

export const isMessage = (value: unknown): boolean => isRow(value) && roleOf(value) !== undefined;

const isThought = (part: unknown): boolean =>
  isRow(part) && /^(reasoning|(redacted_)?thinking)$/.test(toText(part.type));

/** A provider may hand back its reasoning encrypted, with a summary at most. */
function thoughtText(part: Row): string {
  return part.redacted === true
    ? contentText(part.summary)
    : contentText(part.thinking ?? part.reasoning ?? part.text ?? part.summary);
}

export function readMessage(given: Row): Message {
  const row = given.role === undefined && given.from === undefined ? withUsualNames(given) : given;
  const named = roleOf(row) ?? '';
  const whole =
    row.content ?? row.value ?? row.text ?? row.parts ?? (isRow(row.message) ? undefined : row.message);
  const content = Array.isArray(whole) ? whole.filter((part) => !isThought(part)) : whole;
  const thoughts = Array.isArray(whole) ? rowsIn(whole).filter(isThought).map(thoughtText).join('\n') : '';
  const message: Message = { role: ROLES.get(named) ?? named, text: contentText(content) };
  const listed = decoded(row.tool_calls);
  if (Array.isArray(listed) && listed.length > 0) {
    message.calls = listed.map(callOf);
    message.text = [message.text, ...message.calls.map(callText)].filter(Boolean).join('\n');
  } else if (Array.isArray(content)) {
    const parts = rowsIn(content);
    message.calls = parts.filter(({ type }) => type === 'tool_use').map(callOf);
    // Anthropic's API has the user hand in what a tool said.
    if (parts.some(({ type }) => type === 'tool_result')) message.role = 'tool';
  }
  if (message.role !== 'assistant') return message;
  message.reasoning = contentText(row.reasoning_content ?? row.reasoning) || thoughts || undefined;
  message.tokens = toNumber(at(row.usage, 'completion_tokens'));
  message.cutOff = (row.finish_reason ?? at(row.raw_data, 'finish_reason')) === 'length';
  message.masked = toNumber(row.loss ?? row.weight ?? row.step_loss_mask ?? row.train) === 0;
  return row.logprobs ? { ...message, ...logprobsOf(row.logprobs) } : message;
}

/** A choice of a chat completion, whose text lies under `message`. */
export function readChoice(choice: Row, usage?: unknown): Message {
  const message = readMessage({
    role: 'assistant',
    usage,
    ...choice,
    ...(isRow(choice.message) && choice.message),
  });
  return Array.isArray(choice.token_ids) ? { ...message, tokens: choice.token_ids.length } : message;
}

/** Requests to a chat API with their responses, as one dialogue. A request repeats what came before it, which is told once. */
export function readExchanges(exchanges: Row[]): Message[] {
  const messages: Message[] = [];
  for (const { request, response } of exchanges) {
    const asked = readMessages(at(request, 'messages'), 'user');
    const isContinued = messages.length > 0 && asked[messages.length - 1]?.role === 'assistant';
    messages.push(...asPrompt(isContinued ? asked.slice(messages.length) : asked));
    const [choice] = rowsIn(at(response, 'choices'));
    if (choice) messages.push(readChoice(choice, at(response, 'usage')));
  }
  return messages;
}

function readItem(item: Row): Message {
  if (item.type === 'function_call_output') return { role: 'tool', text: contentText(item.output) };
  if (item.type === 'reasoning') return { role: 'assistant', text: '', reasoning: contentText(item.summary) };
  const logprobs = toNumbers(item.generation_log_probs);
  if (item.type !== 'function_call') return { ...readMessage(item), logprobs };
  return { role: 'assistant', text: callText(callOf(item)), calls: [callOf(item)], logprobs };
}

/**
 * The Responses API lists a turn's reasoning, text and calls as items of their own. A turn has one text, so a second
 * begins another turn, whose observation was not logged.
 */
export function readItems(items: Row[]): Message[] {
  const messages: Message[] = [];
  let hasSpoken = false;
  for (const item of items) {
    const [last, next] = [messages.at(-1), readItem(item)];
    const isCall = item.type === 'function_call';
    const isNew: boolean = last?.role !== 'assistant' || next.role !== 'assistant' || (hasSpoken && !isCall);
    hasSpoken = (hasSpoken && !isNew) || (!isCall && item.type !== 'reasoning');
    if (isNew || !last) messages.push(next);
    else {
      last.text = [last.text, next.text].filter(Boolean).join('\n');
      last.calls = [...(last.calls ?? []), ...(next.calls ?? [])];
      last.reasoning ||= next.reasoning;
      last.logprobs ??= next.logprobs;
    }
  }
  return messages;
}

/** A list of messages, or plain text said by `role`. */
export function readMessages(value: unknown, role: string): Message[] {
  if (Array.isArray(value)) {
    const rows = rowsIn(value);
    // A list of texts is all said by one.
    if (rows.length === 0) return value.map((text) => ({ role, text: toText(text) }));
    return rows.some(({ type }) => type === 'function_call' || type === 'reasoning')
      ? readItems(rows)
      : rows.map(readMessage);
  }
  return value === null || value === undefined ? [] : [{ role, text: toText(value) }];
}

const statedRole = (message: Row | null): string => (message?.role ?? message?.from) as string;
const isReply = (message: Row): boolean =>
  (ROLES.get(statedRole(message)) ?? statedRole(message)) === 'assistant';

function hasOnly(message: Row, key: string): boolean {
  for (const name in message)
    if (name !== key && name !== 'role' && name !== 'from' && message[name] !== null) return false;
  return true;
}

/** What the agent is told after it first spoke gives no number, and a reply that is only text gives few. */
export function skimMessages(list: unknown, fillReplies: FillReplies): void {
  if (!Array.isArray(list) || !list.every((message) => isUsualRole(statedRole(message)) && !message.type))
    return;
  const [replies, last] = [list.filter(isReply), list.at(-1)];
  // The prompt ends at the first reply, which must be one to the reader too.
  if (replies.length === 0 || readMessage(replies[0]).role !== 'assistant') return;
  list.length = list.indexOf(replies[0]);
  for (const reply of replies) list.push(reply);
  // Who has the last word tells a transcript from a prompt.
  if (!isReply(last)) list.push({ role: 'user' });
  const key = 'role' in replies[0] ? 'content' : 'value';
  if (replies.every((reply) => hasOnly(reply, key))) fillReplies(replies, key);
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

/** Escapes are written out only within JSON. Elsewhere, as in code, they are the text itself. */
function legible(text: string, hasCalls = false): string {
  if (!(hasCalls || '[{<\n'.includes(text[0])) || !text.includes('\\u')) return text;
  if (decoded(text) !== text) return unescaped(text);
  return text.replace(/<(tool_call|tool_response)>\s*[[{](?:(?!<\/?\1>)[^])*/g, unescaped);
}

const THINKING = /^\s*<think>([^]*?)<\/think>\s*([^]*)$/;

function turnOf(observation: string, message: Message): Turn {
  const thinking = THINKING.exec(message.text);
  const reasoning = message.reasoning ?? thinking?.[1].trim();
  const tokens = Math.max(
    0,
    message.tokens ?? message.logprobs?.length ?? estimateTokens(message.text + (message.reasoning ?? '')),
  );
  const turn: Turn = {
    observation,
    action: message.reasoning ? message.text : (thinking?.[2] ?? message.text),
    reward: {},
    tokens,
  };
  if (reasoning) turn.reasoning = reasoning;
  if (message.masked) turn.masked = true;
  const calls = message.calls?.length ? message.calls : writtenCalls(turn.action);
  if (calls?.length) turn.calls = calls;
  turn.action = legible(turn.action, calls !== undefined);
  if (message.logprobs) turn.logprobs = message.logprobs;
  if (message.tokenTexts) turn.tokenTexts = message.tokenTexts;
  if (message.advantage !== undefined) turn.loggedAdvantage = message.advantage;
  return turn;
}

export function transcriptOf(messages: Message[]): Transcript {
  const transcript: Transcript = { turns: [], cutOff: messages.some((message) => message.cutOff) };
  let observed: string[] = [];
  messages.forEach((message, index) => {
    const { role, text } = message;
    if (role === 'system' && index === 0) transcript.rules = text;
    else if (role !== 'assistant')
      observed.push(role === 'user' ? legible(text) : `[${role}] ${legible(text)}`);
    else {
      transcript.turns.push(turnOf(observed.join('\n\n'), message));
      observed = [];
    }
  });
  if (transcript.turns.length === 0)
    transcript.turns.push(messages.length > 0 ? standIn(observed.join('\n\n')) : untold());
  else if (observed.length > 0) transcript.closing = observed.join('\n\n');
  return transcript;
}

/** Rewards sit on turns, so a rollout in which the agent never spoke needs one to hold its reward. */
export function standIn(observation: string): Turn {
  return { observation, action: '', reward: {}, tokens: 0, masked: true };
}

/** For a rollout whose transcript was not logged. The agent did act, so it takes part in its group's baseline. */
export function untold(): Turn {
  return { observation: '', action: '', reward: {}, tokens: 0 };
}

export function isStandIn({ action, tokens }: Turn): boolean {
  return action === '' && tokens === 0;
}
