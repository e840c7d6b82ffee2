/** HTML in which whatever is put in stays text, unless it is markup made here. */

export class Markup {
  constructor(readonly text: string) {}
}

type Content = Markup | string | number | false | undefined | Content[];

function written(content: Content): string {
  if (Array.isArray(content)) return content.map(written).join('');
  if (content instanceof Markup) return content.text;
  return content === false || content === undefined
    ? ''
    : `${content}`.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, at) => part + written(contents[at])).join(''));
}
