const PATIENCE_MS = 20_000;

/** Any answer will do: a server that refuses us is still there, and the SDK says why it refuses. */
export function isUp(baseUrl: string): Promise<boolean> {
  return fetch(`${baseUrl}/api/v1/healthz`, {
    redirect: 'manual',
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).then(
    async (response) => (await response.body?.cancel(), true),
    () => false,
  );
}
