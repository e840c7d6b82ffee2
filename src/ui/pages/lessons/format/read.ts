/** Reads a lesson file, which is YAML or JSON. All that could go wrong in class is refused here, by step and field. */
import type { Axis } from '../../../../experiments/curves';
import { LineCounter, parseDocument, visit, type Document } from 'yaml';
import { OWN } from '../../../../algorithms/advantages/methods/own';
import { inPlace, InputError, messageOf } from '../../../../core/errors';
import { configure, readSetting, SETTINGS, withUsual, type Changes } from '../../../../training/config/edit';
import type { Config } from '../../../../training/config/schema';
import { presetConfig } from '../../../../training/presets';
import type { PlannedVariant } from '../../../components/comparison/sessions';
import { isSetting, readFigure, readParagraph, type Scope } from './figures';
import { OUTCOMES, type Lesson, type Step } from './lesson';
import { QUANTITIES } from './quantities';
import { lessonSchema, type StepFields } from './schema';
import { isRecorded, VIEW_KINDS } from './views';

export const LARGEST_LESSON = 100_000;
const MOST_VARIANTS = 6;
const CUTS_LIKE = 'cuts-like';
const SOLE_VARIANT = 'The agent';

function refuse(reason: string): never {
  throw new InputError(reason);
}

const field = <Value>(name: string, read: () => Value): Value => inPlace(`${name}: `, read);

function checkSettable(path: string): void {
  if (SETTINGS.get(path)?.kind === 'code') refuse('A lesson cannot carry code.');
  if (path === 'seed') refuse('A lesson always runs on seeds 1 to "seeds", so it cannot set "seed".');
}

function changesOf(settings: Iterable<[string, string]> = []): Changes {
  const changes = Object.fromEntries([...settings].map(([path, text]) => [path, readSetting(path, text)]));
  Object.keys(changes).forEach(checkSettable);
  if (changes['credit.estimator'] === OWN) refuse('A lesson cannot carry code.');
  return withUsual(changes);
}

function variantsOf({ variants }: StepFields, base: Config): PlannedVariant[] {
  if (!variants) return [{ label: SOLE_VARIANT, changes: {} }];
  if (variants.size < 1 || variants.size > MOST_VARIANTS) refuse(`variants: Give 1 to ${MOST_VARIANTS}.`);
  const all = [...variants].map(([label, settings]) =>
    field(`variants, ${label}`, () => {
      const cutsLike = settings.get(CUTS_LIKE);
      if (cutsLike !== undefined && variants.get(cutsLike)?.has(CUTS_LIKE) !== false)
        refuse(`"${CUTS_LIKE}" must name another variant that has a rule of its own.`);
      const changes = changesOf([...settings].filter(([path]) => path !== CUTS_LIKE));
      if (cutsLike) changes['truncation.rule'] = 'random';
      configure(base, changes);
      return { label, changes, cutsLike };
    }),
  );
  return [...all.filter(({ cutsLike }) => !cutsLike), ...all.filter(({ cutsLike }) => cutsLike)];
}

function trainingOf(fields: StepFields): Pick<Step, 'base' | 'variants'> {
  const { preset, settings, variants, controls, charts, view, before } = fields;
  if (!preset) {
    if (before === 'transcript') refuse('preset: It is missing, and a transcript needs a model.');
    if (settings || variants || controls.length > 0 || charts.length > 0 || (view && !isRecorded(view)))
      refuse('preset: It is missing, and this step has fields that need training.');
    return { variants: [] };
  }
  if (view && isRecorded(view)) refuse(`preset: Leave it out, as the view ${view} shows a recorded run.`);
  const plain = field('preset', () => presetConfig(preset));
  const base = field('settings', () => configure(plain, changesOf(settings)));
  const all = variantsOf(fields, base);
  for (const [name, shown] of Object.entries({ view, before })) {
    const refusal = shown && VIEW_KINDS[shown].refusal?.(configure(base, all[0].changes));
    if (refusal) refuse(`${name}: It cannot be ${shown}, as ${refusal}.`);
  }
  return { base, variants: all };
}

function answerOf({ answer, test, options, seeds }: StepFields, scope: Scope): Step['answer'] {
  const keys = [...options.keys()];
  if (keys.length < 2 || keys.length > 8) refuse('options: Give 2 to 8.');
  if (answer !== undefined && test) refuse('answer: Leave it out, as the test decides the answer.');
  if (!test) {
    if (answer === undefined) refuse('answer: It is missing. Name the right option, or give a test.');
    return options.has(answer)
      ? answer
      : refuse(`answer: "${answer}" is not one of the options ${keys.join(', ')}.`);
  }
  const stray = keys.find((key) => !(OUTCOMES as readonly string[]).includes(key));
  if (stray !== undefined)
    refuse(`options: With a test, they are named ${OUTCOMES.join(', ')}, and not "${stray}".`);
  const figure = field('test, figure', () => readFigure(test.figure, scope));
  if (figure.some(isSetting)) refuse('test, figure: It must be something measured, and not a setting.');
  if (figure[1] && figure[0].variant !== figure[1].variant && seeds < 2)
    refuse('seeds: Give 2 or more, as one seed cannot tell two variants apart.');
  return { ...test, figure };
}

function chartOf(text: string): Step['charts'][number] {
  const [, name, axis] = /^(.*?)(?: by (updates|rollouts|tokens|decisions))?$/s.exec(text)!;
  const known = [...QUANTITIES].flatMap(([one, { measure }]) => (measure ? one : []));
  if (!known.includes(name)) refuse(`charts: There is no chart "${name}". Try ${known.join(', ')}.`);
  return { name, axis: axis === 'decisions' ? 'tokens' : (axis as Axis | undefined) };
}

function stepOf(fields: StepFields): Step {
  const { title, text, question, options, seeds, controls, view, before, dial, reflect } = fields;
  const training = trainingOf(fields);
  const scope = { ...training, view };
  for (const path of controls)
    field('controls', () => {
      if (!SETTINGS.has(path)) refuse(`There is no setting "${path}".`);
      checkSettable(path);
      if (training.variants.some(({ changes }) => path in changes))
        refuse(`A variant sets "${path}", so a control would not change it.`);
    });
  const when = [...(fields.when ?? [])].map(([key, paragraph]) =>
    field(`when, ${key}`, () => {
      if (!options.has(key)) refuse('It is not one of the options.');
      return [key, readParagraph(paragraph, scope)] as const;
    }),
  );
  return {
    ...{ title, text, question, seeds, controls, view, before, dial, reflect, ...training },
    options: [...options].map(([key, label]) => ({ key, label })),
    answer: answerOf(fields, scope),
    charts: fields.charts.map(chartOf),
    explanation: fields.explanation.map((paragraph, index) =>
      field(`explanation, entry ${index + 1}`, () => readParagraph(paragraph, scope)),
    ),
    when: new Map(when),
  };
}

/** Mends or refuses the two unquoted values that would otherwise be misread in silence. */
function checkUnquoted(file: Document, lines: LineCounter): void {
  visit(file, {
    Scalar(_, scalar) {
      if (scalar.type !== 'PLAIN') return;
      if (scalar.value === 'null') scalar.value = '';
      // YAML would drop the rest of "In task #1, …" as a comment.
      if (scalar.comment && !scalar.comment.startsWith(' '))
        refuse(
          `Line ${lines.linePos(scalar.range![1]).line}: "#" starts a comment. To keep it as text, put the text in quotes.`,
        );
    },
  });
}

/** Old line ends, and the no-break spaces that indent text copied from a web page, look like what they replace. */
function plainSpacing(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \u00a0-]+|:\u00a0/gm, (gap) => gap.replaceAll('\u00a0', ' '));
}

function parseYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  const file = parseDocument(plainSpacing(text), {
    schema: 'failsafe',
    merge: true,
    stringKeys: true,
    lineCounter,
  });
  const [fault] = file.errors;
  if (fault) refuse(`It is not valid YAML or JSON. ${fault.message.split('\n')[0].replace(/:$/, '.')}`);
  checkUnquoted(file, lineCounter);
  try {
    return file.toJS({ mapAsMap: true });
  } catch (error) {
    refuse(`It is not valid YAML. ${messageOf(error)}.`);
  }
}

/** ["steps", 1, "test", "matters"] as "Step 2, test, matters". */
function placeOf(path: PropertyKey[]): string {
  const inStep = path[0] === 'steps' && path.length > 1;
  const words = (inStep ? path.slice(2) : path).map((key) =>
    typeof key === 'number' ? `entry ${key + 1}` : String(key),
  );
  return [
    ...(inStep ? [`Step ${Number(path[1]) + 1}`] : words.length > 0 ? [] : ['The lesson']),
    ...words,
  ].join(', ');
}

export function readLesson(text: string): Lesson {
  if (text.length > LARGEST_LESSON) refuse(`A lesson may be at most ${LARGEST_LESSON / 1000} kB.`);
  const { data, error } = lessonSchema.safeParse(parseYaml(text) ?? refuse('The file is empty.'));
  if (!data) {
    // A later version explains any other fault, and a misspelt field explains a missing one.
    const issue =
      error.issues.find(({ path }) => path[0] === 'version') ??
      error.issues.find(({ code }) => code === 'unrecognized_keys') ??
      error.issues[0];
    refuse(`${placeOf(issue.path)}: It ${issue.message}.`);
  }
  return {
    ...data,
    steps: data.steps.map((step, index) => inPlace(`Step ${index + 1}, `, () => stepOf(step))),
  };
}
