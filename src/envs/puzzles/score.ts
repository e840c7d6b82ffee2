/** AR-Bench's scores. Nothing is normalised: case and punctuation count, and so do spaces among characters. */
import { ratio } from '../../core/math';

/** F1 = 2 · overlap / (|prediction| + |reference|), with the overlap counted as multisets. */
function f1(prediction: string[], reference: string[]): number {
  const unmatched = new Map<string, number>();
  for (const token of reference) unmatched.set(token, (unmatched.get(token) ?? 0) + 1);
  let overlap = 0;
  for (const token of prediction) {
    const left = unmatched.get(token);
    if (!left) continue;
    unmatched.set(token, left - 1);
    overlap++;
  }
  return ratio(2 * overlap, prediction.length + reference.length);
}

export function wordF1(prediction: string, reference: string): number {
  return f1(prediction.match(/\S+/g) ?? [], reference.match(/\S+/g) ?? []);
}

export function characterF1(prediction: string, reference: string): number {
  return f1([...prediction], [...reference]);
}
