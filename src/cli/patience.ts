interface Dispatcher {
  dispatch(options: object, handler: unknown): boolean;
}

/** Node's fetch gives up on a reply after 300 s. This leaves the waiting to the caller's own time-out. */
export async function liftFetchTimeouts(): Promise<void> {
  // Node makes its dispatcher at the first fetch, under a symbol whose number changes between its releases.
  await fetch('data:,');
  for (const symbol of Object.getOwnPropertySymbols(globalThis)) {
    if (!symbol.description?.startsWith('undici.globalDispatcher.')) continue;
    const dispatcher: Dispatcher = Reflect.get(globalThis, symbol);
    const dispatch = dispatcher.dispatch.bind(dispatcher);
    dispatcher.dispatch = (options, handler) =>
      dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
  }
}
