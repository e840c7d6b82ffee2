/** Reads a figure, such as `reward of CoD minus reward of GRPO`, and the paragraphs that hold them in {{ }}. */
import { InputError } from '../../../../core/errors';
import { SETTINGS } from '../../../../training/config/edit';
import type { Figure, Paragraph, Reading, Step } from './lesson';
import { QUANTITIES } from './quantities';
import { VIEW_KINDS } from './views';

export type Scope = Pick<Step, 'variants' | 'view'>;

export function reportsOf({
  view,
}: Scope): Map<string, { title: string; digits: number; isShare?: boolean }> {
  return new Map(Object.entries((view && VIEW_KINDS[view].reports) ?? {}));
}

function readReading(text: string, scope: Scope): Reading {
  const [, name, given] = /^(.*?)(?: of (.*))?$/.exec(text)!;
  const reports = reportsOf(scope);
  if (reports.has(name)) {
    if (given) throw new InputError(`"${name}" is measured by the view, so leave out "of ${given}".`);
    return { name };
  }
  if (!QUANTITIES.has(name) && !SETTINGS.has(name))
    throw new InputError(
      `There is no figure "${name}". Name a setting, or one of ${[...reports.keys(), ...QUANTITIES.keys()].join(', ')}.`,
    );
  const labels = scope.variants.map(({ label }) => label);
  if (labels.length === 0) throw new InputError(`"${name}" comes from training, so the step needs a preset.`);
  if (given === undefined && labels.length > 1)
    throw new InputError(`Say whose it is, as in "${name} of ${labels[0]}".`);
  if (given !== undefined && !labels.includes(given))
    throw new InputError(
      `There is no variant "${given}". This step has ${labels.map((label) => `"${label}"`).join(', ')}.`,
    );
  return { name, variant: given ?? labels[0] };
}

export const isSetting = ({ name }: Reading): boolean => SETTINGS.has(name);

export function readFigure(text: string, scope: Scope): Figure {
  const parts = text.trim().replace(/\s+/g, ' ').split(' minus ');
  if (parts.length > 2) throw new InputError(`"${text}" has more than one "minus".`);
  const figure = parts.map((part) => readReading(part, scope)) as Figure;
  if (figure.length === 2 && figure.some(isSetting))
    throw new InputError('A setting can be quoted, but not subtracted.');
  return figure;
}

export function readParagraph(text: string, scope: Scope): Paragraph {
  return text.split(/\{\{([^{}]*)\}\}/).map((piece, index) => {
    if (index % 2 === 1) return readFigure(piece, scope);
    if (piece.includes('{{')) throw new InputError('A "{{" has no "}}" to close it.');
    return piece;
  });
}
