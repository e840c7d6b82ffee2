/**
 * Runs a user's module in QuickJS, a JavaScript engine compiled to wasm. It is given nothing but its argument, so it has no
 * network, storage or keys to reach, and it can be stopped in the middle of a loop.
 */
import variant from '@jitl/quickjs-singlefile-browser-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  Scope,
  type JSPromiseState,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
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
import { HARNESS, type Instance } from '../envs/own/module';
import { NO_STALL_RULE, type StallRule } from '../logs/cuts/stalls';

const FILE = 'module.js';
const MEMORY = 256 * 2 ** 20;
const STACK = 256 * 2 ** 10;
/** An interrupted async function rejects, with its line, and that takes a few jobs to reach the caller. */
const GRACE_JOBS = 100;

/** Text crosses far faster than values do. */
const bridgeTo = (work: string): string =>
  `(module) => (given) => JSON.stringify([(${work})(module.default, JSON.parse(given))], ${SPECIALS_BY_NAME})`;

const TO_HARNESS = `(module) => {
  const harness = (${HARNESS})(module.default);
  return (asked) => harness(...JSON.parse(asked));
}`;

/** A module that was tried on the command line may still print. */
const SILENT_CONSOLE = 'void (globalThis.console = new Proxy({}, { get: () => () => {} }))';
const NEVER_COMES = 'it waits for something that never comes. The sandbox has no network and no timers.';

/** Takes the source of a function from the module to a function of JSON, and gives the latter. */
type Loaded = (source: string) => (given: unknown) => string;

const rejectionOf = (state: JSPromiseState): QuickJSHandle | undefined =>
  state.type === 'rejected' ? state.error : undefined;

const engine = newQuickJSWASMModuleFromVariant(variant);

/** A module, loaded in an engine of its own that lasts as long as `scope`. `what` is its kind, for messages. */
function loadIn(scope: Scope, quickJs: QuickJSWASMModule, code: string, what: string): Loaded {
  let deadline = 0;
  const interruptHandler = (): boolean => performance.now() > deadline;
  const runtime = scope.manage(
    quickJs.newRuntime({ interruptHandler, memoryLimitBytes: MEMORY, maxStackSizeBytes: STACK }),
  );
  const context = scope.manage(runtime.newContext());
  const fail = (error?: QuickJSHandle): never => {
    const thrown = error ? context.dump(scope.manage(error)) : NEVER_COMES;
    throw faultOf(interruptHandler() ? { stack: thrown?.stack, message: TOO_SLOW } : thrown, FILE, what);
  };
  /** Within the time limit, and with any promise settled. */
  const valueOf = (work: () => ReturnType<QuickJSContext['evalCode']>): QuickJSHandle => {
    deadline = performance.now() + OWN_TIME_LIMIT_MS;
    const result = work();
    const value = result.error ? fail(result.error) : scope.manage(result.value);
    let grace = GRACE_JOBS;
    while (runtime.hasPendingJob()) {
      const { error } = runtime.executePendingJobs(1);
      if (error || (interruptHandler() && grace-- === 0))
        fail(error ?? rejectionOf(context.getPromiseState(value)));
    }
    const state = context.getPromiseState(value);
    if (state.type !== 'fulfilled') return fail(rejectionOf(state));
    return state.notAPromise ? value : scope.manage(state.value);
  };
  const evaluate = (source: string): QuickJSHandle => valueOf(() => context.evalCode(source));
  evaluate(SILENT_CONSOLE);
  const module = valueOf(() => context.evalCode(code, FILE, { type: 'module' }));
  return (source) => {
    const bridge = valueOf(() => context.callFunction(evaluate(source), context.undefined, module));
    return (given) => {
      const argument = scope.manage(context.newString(JSON.stringify(given)));
      return context.getString(valueOf(() => context.callFunction(bridge, context.undefined, argument)));
    };
  };
}

/**
 * A call takes the source of a function of the default export and `given`. Each starts the module afresh, so nothing is
 * left over from one for the next.
 */
async function openSandbox(code: string, what: string): Promise<(work: string, given?: unknown) => unknown> {
  const quickJs = await engine;
  return (work, given = null) =>
    Scope.withScope((scope) => {
      const text = loadIn(scope, quickJs, code, what)(bridgeTo(work))(given);
      return (parseWithSpecials(text) as unknown[])[0];
    });
}

/** An environment's module, which keeps its variables from one call to the next. */
export async function sandboxedInstance(code: string): Promise<Instance> {
  const [quickJs, scope] = [await engine, new Scope()];
  try {
    const call = loadIn(scope, quickJs, code, 'environment')(TO_HARNESS);
    return { call: async (...asked) => call(asked), release: () => scope.dispose() };
  } catch (error) {
    scope.dispose();
    throw error;
  }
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
