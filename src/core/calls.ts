/** A module's functions, as another thread or process calls them. */
export type Calls<Role> = {
  [Name in keyof Role]: Role[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** A bare comlink proxy's calls hang when the other side is gone. These reject, from the moment `fail` is called. */
export function failingCalls<Role>(send: (method: string, args: unknown[]) => Promise<unknown>): {
  api: Calls<Role>;
  fail(error: Error): void;
  hasFailed(): boolean;
} {
  const inFlight = new Set<(error: Error) => void>();
  let failure: Error | undefined;
  const call = (method: string, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      inFlight.add(reject);
      void send(method, args)
        .then(resolve, reject)
        .finally(() => inFlight.delete(reject));
    });
  return {
    api: new Proxy({} as Calls<Role>, {
      // Without a `then`, the proxy can be the result of a promise.
      get: (_, method: string) =>
        method === 'then' ? undefined : (...args: unknown[]) => call(method, args),
    }),
    fail(error) {
      failure ??= error;
      for (const reject of inFlight) reject(failure);
      inFlight.clear();
    },
    hasFailed: () => failure !== undefined,
  };
}
