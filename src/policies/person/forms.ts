/** A person types an action's content, and the page adds the tags. The rules' own examples say which there are. */

export interface Choice {
  label: string;
  reply: string;
}

export interface ReplyForm {
  /** Brief text has no tags. There it is the reply's first word, or empty. */
  tag: string;
  isBrief?: boolean;
  example: string;
  /** Its content is a JSON list, which a person types as items between commas. */
  isList: boolean;
}

/** The rules also name tags in prose, as in "between <think> and </think>". */
const EXAMPLE = /<(\w+)>(?! and )([^<]*)<\/\1>/g;
/** A verb and its words, or a question that takes no verb. */
const BRIEF_EXAMPLE = /^To (?:.+: (ask|search|answer) |ask, .+: )(.*)$/gm;
const DIGITS = [...'123456789'];

function briefFormsIn(rules: string): ReplyForm[] {
  const examples = [...rules.matchAll(BRIEF_EXAMPLE)].map(([, tag = '', example]) => ({ tag, example }));
  return (examples.length > 0 ? examples : [{ tag: '', example: '' }]).map((form) => ({
    ...form,
    isBrief: true,
    isList: false,
  }));
}

export function formsIn(rules: string): ReplyForm[] {
  const examples = new Map([...rules.matchAll(EXAMPLE)].map(([, tag, example]) => [tag, example]));
  if (examples.size === 0) return briefFormsIn(rules);
  return [...examples].map(([tag, example]) => {
    const isList = example.startsWith('["');
    return { tag, isList, example: isList ? JSON.parse(example).join(', ') : example };
  });
}

/** On the last turn, only the answer is left. */
export function openForms(forms: ReplyForm[], mustAnswer: boolean): ReplyForm[] {
  const answers = forms.filter(({ tag }) => tag === 'answer');
  return mustAnswer && answers.length > 0 ? answers : forms;
}

/** Ready replies by their keys. Where one types questions and answers, which may begin with a digit, there are none. */
export function shortcutsOf(forms: ReplyForm[], choices: Choice[]): Map<string, Choice> {
  const keyed = forms.length > 1 ? [] : choices.slice(0, DIGITS.length);
  return new Map(keyed.map((choice, index) => [DIGITS[index], choice]));
}

/** The reply that typed text stands for. A shortcut means the same in the box as outside it. */
export function typedReply(form: ReplyForm, typed: string, shortcuts: Map<string, Choice>): string {
  return shortcuts.get(typed.trim())?.reply ?? fillForm(form, typed);
}

export function fillForm({ tag, isBrief, isList }: ReplyForm, typed: string): string {
  const text = typed.trim();
  if (isBrief) return !tag || /^(ask|search|answer)\s/i.test(text) ? text : `${tag} ${text}`;
  if (text.includes(`</${tag}>`)) return text;
  if (!isList || text.startsWith('[')) return `<${tag}>${text}</${tag}>`;
  // One item a line lets a name hold a comma.
  const items = text.split(text.includes('\n') ? '\n' : ',').map((item) => item.trim());
  return `<${tag}>${JSON.stringify(items.filter(Boolean))}</${tag}>`;
}
