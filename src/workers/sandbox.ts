/**
 * Runs a user's module in QuickJS, a JavaScript engine compiled to wasm. It is given nothing but its argument, so it has no
 * network, storage or keys to reach, and it can be stopped in the middle of a loop.
 */
import variant from '@jitl/quickjs-singlefile-browser-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  Scope,
  type QuickJSContext,
  type QuickJSHandle,
} from 'quickjs-emscripten-core';
import {
  faultOf,
  NO_FUNCTION,
  OWN_TIME_LIMIT_MS,
  TOO_SLOW,
  type OwnModule,
} from '../algorithms/advantages/methods/own';
import { InputError } from '../core/errors';
import { parseWithSpecials, SPECIALS_BY_NAME } from '../core/specials';
import { NO_STALL_RULE, type StallRule } from '../logs/cuts/stalls';

const FILE = 'module.js';
const MEMORY = 256 * 2 ** 20;
const STACK = 256 * 2 ** 10;

/** Text crosses far faster than values do. */
const bridgeTo = (work: string): string =>
  `(module, given) => JSON.stringify([(${work})(module.default, JSON.parse(given))], ${SPECIALS_BY_NAME})`;

const engine = newQuickJSWASMModuleFromVariant(variant);

/**
 * `what` is the module's kind, for messages. A call takes the source of a function of the default export and `given`.
 * Each starts the module afresh, so nothing is left over from one for the next.
 */
async function openSandbox(code: string, what: string): Promise<(work: string, given?: unknown) => unknown> {
  const quickJs = await engine;
  return (work, given = null) =>
    Scope.withScope((scope) => {
      const deadline = performance.now() + OWN_TIME_LIMIT_MS;
      const interruptHandler = (): boolean => performance.now() > deadline;
      const runtime = scope.manage(
        quickJs.newRuntime({ interruptHandler, memoryLimitBytes: MEMORY, maxStackSizeBytes: STACK }),
      );
      const context = scope.manage(runtime.newContext());
      const valueOf = (result: ReturnType<QuickJSContext['evalCode']>): QuickJSHandle => {
        if (!result.error) return scope.manage(result.value);
        const thrown = context.dump(scope.manage(result.error));
        throw faultOf(interruptHandler() ? { stack: thrown?.stack, message: TOO_SLOW } : thrown, FILE, what);
      };
      const module = valueOf(context.evalCode(code, FILE, { type: 'module' }));
      const argument = scope.manage(context.newString(JSON.stringify(given)));
      const text = valueOf(
        context.callFunction(valueOf(context.evalCode(bridgeTo(work))), context.undefined, module, argument),
      );
      return (parseWithSpecials(context.getString(text)) as unknown[])[0];
    });
}

export async function sandboxed(code: string): Promise<OwnModule> {
  const call = await openSandbox(code, 'estimator');
  if (call('(own) => typeof own?.advantages') !== 'function') throw new InputError(NO_FUNCTION);
  return {
    needs: call('(own) => own.needs'),
    advantages: (group) => call('(own, group) => own.advantages(group)', group),
  };
}

export async function sandboxedStallRule(code: string): Promise<StallRule> {
  const call = await openSandbox(code, 'stall rule');
  if (call('(rule) => typeof rule') !== 'function') throw new InputError(NO_STALL_RULE);
  return (turns) => call('(rule, turns) => rule(turns)', turns);
}
