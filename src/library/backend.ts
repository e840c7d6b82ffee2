import { startBackend } from '../training/backend';

let started: Promise<unknown> | undefined;

/** Node finds tfjs's wasm files by itself. A bundle would have to be told where they are, so it computes without them. */
export function backendReady(): Promise<unknown> {
  return (started ??= startBackend(globalThis.process?.versions?.node ? 'wasm' : 'cpu'));
}
