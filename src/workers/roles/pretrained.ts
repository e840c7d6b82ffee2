/** Trains a pretrained model through the local server's relay. Closing this worker frees the adapter. */
import { InputError } from '../../core/errors';
import { Calls, type Tinker } from '../../policies/tinker/api';
import { Runner } from '../../rollouts/runner';
import { startBackend } from '../../training/backend';
import { PretrainedPolicy } from '../../training/pretrained/policy';
import type { AdapterRun } from '../../training/pretrained/run';
import { trainAdapter } from '../../training/pretrained/train';
import { registry } from '../registry';

const GONE =
  'The credit-lab command that served this page has ended. Start it again, and open the address that it prints.';

function connect(address: string): Promise<Tinker> {
  const socket = new WebSocket(address.replace(/^http/, 'ws'));
  const calls = new Calls((line) => socket.send(line));
  socket.onmessage = ({ data }) => calls.receive(data);
  return new Promise((resolve, reject) => {
    socket.onopen = () => resolve(calls.call);
    socket.onclose = () => (calls.fail(GONE), reject(new InputError(GONE)));
  });
}

/** `onRun` gets the run after each update and after the evaluation, and says whether to go on. */
export async function train(
  start: AdapterRun,
  address: string,
  onRun: (run: AdapterRun) => boolean | Promise<boolean>,
): Promise<void> {
  // The lab's part is a few numbers a token, too few to repay a faster backend's start-up.
  const [runner, tinker] = await Promise.all([
    Runner.load(start, { registry }),
    connect(address),
    startBackend('cpu'),
  ]);
  for await (const run of trainAdapter(start, new PretrainedPolicy(runner, start.adapter, tinker)))
    if (!(await onRun(run))) return;
}
