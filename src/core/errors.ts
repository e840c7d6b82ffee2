/** A mistake in what the user gave us. Its message names the cause and is shown as it is. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A remote model or judge failed. The rollout it interrupts is left unscored. */
export class ServiceError extends Error {
  override name = 'ServiceError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
