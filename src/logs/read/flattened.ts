/** Dialogues that a trainer decoded into one text, with or without the chat template's markers. */
import type { Message } from './messages';

/** A role alone on its line, or glued to the text before it and followed by a blank line, as in Llama 3. */
const ROLE_LINE =
  /(?:\n|(?<=<\/tool_(?:call|response)>))(user|tool|assistant)\r?\n|(?<=\S)(user|ipython|assistant)\n\n/g;

/**
 * A completion decoded without its special tokens, in which only bare role names mark the turns.
 * A model can write those names too, so the split is a guess, and needs the roles to alternate.
 */
export function splitFlattened(text: string): Message[] {
  // Most texts are one turn, and looking for a word is far quicker than the pattern.
  if (!text.includes('assistant') && !text.includes('<tool_response>')) return [{ role: 'assistant', text }];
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

/** What opens a turn in ChatML, Llama 3, Gemma, DeepSeek, and Phi or GLM. */
const OPENING =
  /<\|im_start\|>(\w+)(?:<\|im_sep\|>|\n)?|<\|start_header_id\|>(\w+)<\|end_header_id\|>\n*|<start_of_turn>(\w+)\n?|<｜(User|Assistant)｜>|<\|(system|user|assistant|observation)\|>\n?/g;
const FRAMING =
  /<\|(?:im_end|endoftext|eot_id|eom_id|end_of_text|begin_of_text|end|pad|finetune_right_pad_id)\|>\n?|<end_of_turn>\n?|<｜(?:end|begin)▁of▁sentence｜>|<(?:pad|eos|bos)>|<\/s>(?=(?:<\/s>|<pad>|\s){0,8}(?:$|<\/s>|<pad>))/g;
const ROLES: Record<string, string> = { model: 'assistant', ipython: 'tool', observation: 'tool' };

/** Splits at a template's markers, and drops its padding. Text before the first marker is `role`'s. */
export function splitMarked(text: string, role: string): Message[] {
  if (!text.includes('<')) return [{ role, text }];
  const messages: Message[] = [];
  let start = 0;
  const close = (end: number): void =>
    void messages.push({ role, text: text.slice(start, end).replace(FRAMING, '') });
  for (const match of text.matchAll(OPENING)) {
    close(match.index);
    const name = match.slice(1).find(Boolean)!.toLowerCase();
    [role, start] = [Object.hasOwn(ROLES, name) ? ROLES[name] : name, match.index + match[0].length];
  }
  close(text.length);
  // The first may be only a mark for the start of text, and the last the cue for a reply that lies elsewhere.
  const isBare = ({ text }: Message, index: number): boolean =>
    text.trim() === '' && (index === 0 || index === messages.length - 1);
  return messages.length === 1 ? messages : messages.filter((message, index) => !isBare(message, index));
}
