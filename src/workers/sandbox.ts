/**
 * Runs a user's estimator in QuickJS, a JavaScript engine compiled to wasm. It is given nothing but the group, so it has no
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
  type OwnRunner,
} from '../algorithms/advantages/methods/own';
import { InputError } from '../core/errors';

const FILE = 'estimator.js';
const MEMORY = 256 * 2 ** 20;
const STACK = 256 * 2 ** 10;

/** Text crosses far faster than values do. JSON has no NaN or undefined, so those cross by name. */
const BRIDGE = `(module, group) => JSON.stringify([module.default.advantages(JSON.parse(group))], (_, value) =>
  value instanceof Promise ? { special: 'promise' } :
  ArrayBuffer.isView(value) ? Array.from(value) :
  value === undefined || (typeof value === 'number' && !isFinite(value)) ? { special: String(value) } : value)`;

const SPECIALS = new Map<unknown, unknown>([
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['undefined', undefined],
  ['promise', Promise.resolve()],
]);

const engine = newQuickJSWASMModuleFromVariant(variant);

/** Each call starts the module afresh, so nothing is left over from one group for the next. */
export async function sandboxed(code: string): Promise<OwnRunner> {
  const quickJs = await engine;
  return (group) =>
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
        throw faultOf(interruptHandler() ? { stack: thrown?.stack, message: TOO_SLOW } : thrown, FILE);
      };
      const module = valueOf(context.evalCode(code, FILE, { type: 'module' }));
      const check = valueOf(context.evalCode(`(module) => typeof module.default?.advantages === 'function'`));
      if (!context.dump(valueOf(context.callFunction(check, context.undefined, module))))
        throw new InputError(NO_FUNCTION);
      const given = scope.manage(context.newString(JSON.stringify(group)));
      const text = valueOf(
        context.callFunction(valueOf(context.evalCode(BRIDGE)), context.undefined, module, given),
      );
      return JSON.parse(context.getString(text), (_, value) =>
        SPECIALS.has(value?.special) ? SPECIALS.get(value.special) : value,
      )[0];
    });
}
