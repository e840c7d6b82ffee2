/** Evaluation that was logged among training. Nothing learns from it, so it would blur every curve and finding. */
import type { Notes, Piece } from './format';
import { byFile } from './pieces';
import { toNumber } from './values';

const SPLITS = [
  'split',
  'mode',
  'phase',
  'subset',
  'data_split',
  'run.work.type',
  'metadata.split',
  'meta.split',
  'info.split',
  'extra_info.split',
];
/** These often hold the kind of task, which may be "test". */
const KINDS = ['kind', 'type', 'stage', 'tag'];
const EVALUATES = ['is_eval', 'eval', 'is_val', 'is_validation', 'validate', 'is_test'];
const TRAINS = ['is_train', 'is_training', 'training'];

const EVALUATION = /^(eval(uation)?|val(id(ation)?)?|test|dev|held-?out)($|[/_-])/i;

type Test = (value: unknown) => boolean;

const testing = (names: string[], test: Test): [string, Test][] => names.map((name) => [name, test]);

const TESTS = new Map([
  ...testing(SPLITS, (value) => EVALUATION.test(`${value}`)),
  ...testing(KINDS, (value) => /^(eval(uation)?|val(idation)?)$/i.test(`${value}`)),
  ...testing(EVALUATES, (value) => toNumber(value) === 1),
  ...testing(TRAINS, (value) => toNumber(value) === 0),
]);

function saysEvaluation({ isEval, rollout: { fields } }: Piece): boolean {
  if (isEval !== undefined) return isEval;
  for (const name in fields) if (TESTS.get(name)?.(fields[name])) return true;
  return false;
}

const wordsOf = (path: string): string[] => path.toLowerCase().split(/[^a-z]+/);

/** The files that are named as evaluation. A word that all the paths have says nothing. */
function evaluationFiles(pieces: Piece[]): Set<string> {
  const files = byFile(pieces);
  // A file of one rollout is named after its task, and so may its folder be.
  const named = files.map((own) => ({
    path: own[0].path,
    words: own.length > 1 ? wordsOf(own[0].path) : own[0].path.toLowerCase().split('/'),
  }));
  const telling = (word: string): string[] => {
    const counts = named.map(({ words }) => words.filter((own) => own === word).length);
    const fewest = counts.reduce((a, b) => Math.min(a, b), Infinity);
    return named.filter((_, at) => counts[at] > fewest).map(({ path }) => path);
  };
  const words = ['eval', 'evals', 'evaluation', 'val', 'valid', 'validation'];
  return new Set([...words, ...(telling('train').length > 0 ? ['test'] : [])].flatMap(telling));
}

/** The pieces of the chosen split. A log with only one is read whole. */
export function ofSplit(pieces: Piece[], { columns: { split }, remark }: Notes): Piece[] {
  const files = evaluationFiles(pieces);
  const flags = pieces.map((piece) => files.has(piece.path) || saysEvaluation(piece));
  const count = flags.filter(Boolean).length;
  if (count === 0 && split === 'eval')
    remark('Nothing in the log is marked as evaluation, so all of it is shown.');
  if (count === 0 || count === pieces.length) return pieces;
  if (split === undefined)
    remark(
      `${count.toLocaleString('en')} of ${pieces.length.toLocaleString('en')} records are evaluation, and were set apart from training.`,
      [{ split: 'eval' }, { split: 'all' }],
    );
  return pieces.flatMap((piece, at) =>
    flags[at]
      ? split === 'eval' || split === 'all'
        ? { ...piece, isEval: true }
        : []
      : split === 'eval'
        ? []
        : piece,
  );
}
