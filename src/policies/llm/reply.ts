export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Reply {
  /** What the environment reads. It never holds reasoning. */
  text: string;
  reasoning?: string;
  /** Generated tokens, reasoning included. */
  tokens: number;
}

const THOUGHT = /<(think|thinking|thought)>(.*?)(?:<\/\1>|$)/gis;
/** Some chat templates open the tag themselves, so that only its end is in the reply. */
const OPENED_BY_TEMPLATE = /^(.*)<\/(?:think|thinking|thought)>/is;

/** Takes inline reasoning out of a reply, also when the token limit left its tag open. */
export function splitReasoning(content: string): { text: string; thoughts: string[] } {
  const thoughts: string[] = [];
  const text = content
    .replace(THOUGHT, (_, __, thought: string) => (thoughts.push(thought), ''))
    .replace(OPENED_BY_TEMPLATE, (_, thought: string) => (thoughts.unshift(thought), ''));
  return { text: text.trim(), thoughts };
}
