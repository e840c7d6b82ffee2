/** A mistake in what the user gave us. Its message names the cause and is shown as it is. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A remote model or judge failed. The rollout it interrupts is left unscored. */
export class ServiceError extends Error {
  override name = 'ServiceError';
}

/** A file that loads on demand did not. A worker remembers that, so a retry needs a new one. */
export class LoadFailed extends Error {
  override name = 'LoadFailed';
}

export class WorkerDied extends Error {
  override name = 'WorkerDied';
}

/** The GPU device is gone, or reported an error, so that its results cannot be trusted. */
export class DeviceLost extends Error {
  override name = 'DeviceLost';
}

/** Compares by name, as an error loses its class when it crosses from a worker. */
export function isError(error: unknown, kind: new () => Error): boolean {
  return error instanceof Error && error.name === new kind().name;
}

/** Does the work, and returns the reason if it throws. */
export function refusalOf(work: () => unknown): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** The work's result, or undefined if it throws. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Puts the place of a mistake in front of its message. */
export function inPlace<Result>(place: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(place + error.message) : error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
