/** Plays frozen weights on other tasks. */
import * as deployment from '../../experiments/deploy';
import * as transfer from '../../experiments/transfer';
import { registry } from '../registry';

export const deploy: typeof deployment.deploy = (setup, policy, sequence, edits) =>
  deployment.deploy(setup, policy, sequence, edits, registry);

export const evaluateContender: typeof transfer.evaluateContender = (contender, setup, policies) =>
  transfer.evaluateContender(contender, setup, policies, registry);
