/** A person types an action's content, and the page adds the tags. The rules' own examples say which there are. */

export interface ReplyForm {
  /** Empty for brief text, which has no tags. */
  tag: string;
  example: string;
  /** Its content is a JSON list, which a person types as items between commas. */
  isList: boolean;
}

/** The rules also name tags in prose, as in "between <think> and </think>". */
const EXAMPLE = /<(\w+)>(?! and )([^<]*)<\/\1>/g;

export function formsIn(rules: string): ReplyForm[] {
  const examples = new Map([...rules.matchAll(EXAMPLE)].map(([, tag, example]) => [tag, example]));
  if (examples.size === 0) return [{ tag: '', isList: false, example: '' }];
  return [...examples].map(([tag, example]) => {
    const isList = example.startsWith('["');
    return { tag, isList, example: isList ? JSON.parse(example).join(', ') : example };
  });
}

export function fillForm({ tag, isList }: ReplyForm, typed: string): string {
  const text = typed.trim();
  if (!tag || text.includes(`</${tag}>`)) return text;
  if (!isList || text.startsWith('[')) return `<${tag}>${text}</${tag}>`;
  // One item a line lets a name hold a comma.
  const items = text.split(text.includes('\n') ? '\n' : ',').map((item) => item.trim());
  return `<${tag}>${JSON.stringify(items.filter(Boolean))}</${tag}>`;
}
