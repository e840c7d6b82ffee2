/** Reads and checks a user's environment for its dialog. */
import { checkEnvironment, type Finding } from '../../envs/own/check';
import type { Source } from '../../envs/own/host';
import { describeModule } from '../../envs/own/module';
import { hostOf } from '../environments';
import { sandboxedInstance } from '../sandbox';

export async function describe(code: string): ReturnType<typeof describeModule> {
  // For its refusal of code that the visitor has not agreed to.
  await hostOf({ code, turnLimit: 1 });
  return describeModule(await sandboxedInstance(code));
}

export async function check(source: Source): Promise<Finding[]> {
  return checkEnvironment(await hostOf(source), source.turnLimit);
}
