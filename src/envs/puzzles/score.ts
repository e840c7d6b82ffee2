/** AR-Bench's scores. Nothing is normalised: case and punctuation count, and so do spaces among characters. */
import { counted } from '../../core/lists';
import { ratio, sum } from '../../core/math';

/** F1 = 2 · overlap / (|prediction| + |reference|), with the overlap counted as multisets. */
function f1(prediction: string[], reference: string[]): number {
  const wanted = counted(reference);
  const overlap = sum(
    [...counted(prediction)].map(([token, count]) => Math.min(count, wanted.get(token) ?? 0)),
  );
  return ratio(2 * overlap, prediction.length + reference.length);
}

export function wordF1(prediction: string, reference: string): number {
  return f1(prediction.match(/\S+/g) ?? [], reference.match(/\S+/g) ?? []);
}

export function characterF1(prediction: string, reference: string): number {
  return f1([...prediction], [...reference]);
}
