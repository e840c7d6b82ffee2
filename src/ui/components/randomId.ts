/** Unlike `crypto.randomUUID`, this also works on a page served over plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}
