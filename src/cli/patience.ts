/** Node's fetch gives up on a reply after 300 s. This leaves the waiting to the caller's own time-out. */
export async function liftFetchTimeouts(): Promise<void> {
  const { getGlobalDispatcher, setGlobalDispatcher } = await import('undici');
  setGlobalDispatcher(
    getGlobalDispatcher().compose(
      (dispatch) => (options, handler) =>
        dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
    ),
  );
}
