import PQueue from 'p-queue';

/** Gives each item, in order, to the next worker that is free. After a failure no more items are begun. */
export async function shareOut<Item, Worker>(
  items: Item[],
  workers: Worker[],
  work: (worker: Worker, item: Item) => Promise<unknown>,
): Promise<void> {
  const free = [...workers];
  const queue = new PQueue({ concurrency: Math.max(1, workers.length) });
  queue.on('error', () => queue.clear());
  await queue.addAll(
    items.map((item) => async () => {
      const worker = free.shift()!;
      await work(worker, item);
      free.push(worker);
    }),
  );
}
