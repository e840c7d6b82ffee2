/** Runs a user's environment for the page: a module in the sandbox, or a server. Only one that the visitor agreed to. */
import { InputError } from '../core/errors';
import { consentKey, type Host, type Source } from '../envs/own/host';
import { allowed } from './allowed';

let stopping = new AbortController();

/** Ends every wait for a server's session. */
export function stopWaiting(): void {
  stopping.abort();
  stopping = new AbortController();
}

export async function hostOf(source: Source): Promise<Host> {
  if (!allowed.environments.includes(consentKey(source)))
    throw new InputError(
      `This run's environment came with a file, and nothing has been ${'code' in source ? 'run' : 'connected to'}. Press “Review the environment” in the setup, and agree to it first.`,
    );
  if ('code' in source) {
    const [{ moduleHost }, { sandboxedInstance }] = await Promise.all([
      import('../envs/own/module'),
      import('./sandbox'),
    ]);
    return moduleHost(() => sandboxedInstance(source.code));
  }
  return (await import('../envs/own/openEnv')).openEnvHost(source.address, {
    connect: (address) => new WebSocket(address),
    signal: () => stopping.signal,
  });
}
