/** An OpenEnv server as a host. A game is one session on its WebSocket, which answers each request in turn. */
import PQueue from 'p-queue';
import * as z from 'zod';
import { InputError, ServiceError } from '../../core/errors';
import type { Host, Session } from './host';
import { signalsIn } from './results';

export const SERVER_LIMIT_MS = 30_000;
/** How long other clients may hold every session before a rollout is left to be resumed. */
const PATIENCE_MS = 120_000;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [10, 1000];
const TEXT_FIELDS = ['observation', 'text', 'prompt'];

/** As people paste it: OpenEnv prints its address with http, and without the path. */
export function readServerAddress(given: string): string {
  const text = given.trim().replace(/^http/i, 'ws');
  const whole = text.includes('://') ? text : `ws://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || !/^wss?:$/.test(url.protocol))
    throw new InputError("An OpenEnv server's address looks like ws://127.0.0.1:8000.");
  if (url.username || url.password || url.search)
    throw new InputError('The address is stored with the run, so it may hold no password and no query.');
  return `${url.origin}${url.pathname.replace(/(\/ws)?\/*$/, '')}/ws`;
}

const frameSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('observation'),
    data: z.object({
      observation: z.unknown(),
      reward: z.unknown().optional(),
      done: z.unknown().optional(),
    }),
  }),
  z.object({
    type: z.literal('error'),
    data: z.object({
      message: z.string().catch(''),
      code: z.string().catch(''),
      errors: z.array(z.object({ type: z.string().optional(), loc: z.array(z.unknown()) })).catch([]),
    }),
  }),
]);
type Frame = z.output<typeof frameSchema>;

/** The part of a WebSocket that a browser's and Node's share. */
export interface Socket {
  send(text: string): void;
  close(): void;
  addEventListener(
    type: 'open' | 'message' | 'error' | 'close',
    listener: (event: { data?: unknown; message?: string }) => void,
  ): void;
}

export interface ServerOptions {
  connect(address: string): Socket;
  /** For each step. */
  limitMs?: number;
  patienceMs?: number;
  /** Other clients hold every session. */
  onWaiting?(): void;
  /** Taken as a game starts. It ends that game's wait for a session. */
  signal?(): AbortSignal;
}

interface Channel {
  ask(request: object): Promise<Frame>;
  close(): void;
}

/** The server took the connection and then ended it. */
class Dropped extends ServiceError {}

function openChannel(address: string, { connect, limitMs = SERVER_LIMIT_MS }: ServerOptions): Channel {
  const socket = connect(address);
  const server = `The environment at ${address}`;
  /** A full server speaks before it is asked. */
  const arrived: unknown[] = [];
  let [isOpen, cause] = [false, ''];
  let ended: Error | undefined;
  let wake = (): void => {};
  socket.addEventListener('open', () => ((isOpen = true), wake()));
  socket.addEventListener('message', ({ data }) => (arrived.push(data), wake()));
  socket.addEventListener('error', ({ message }) => (cause = message ? ` (${message})` : ''));
  socket.addEventListener('close', () => {
    ended ??= isOpen
      ? new Dropped(`${server} disconnected${cause}.`)
      : new ServiceError(`${server} could not be reached${cause}. Is its server running?`);
    wake();
  });
  const until = async (isReady: () => unknown): Promise<void> => {
    while (!isReady() && !ended) await new Promise<void>((resolve) => (wake = resolve));
  };
  return {
    async ask(request) {
      const timer = setTimeout(() => {
        ended ??= new ServiceError(`${server} gave no answer within ${limitMs / 1000} seconds.`);
        wake();
      }, limitMs);
      await until(() => isOpen);
      if (!ended) socket.send(JSON.stringify(request));
      await until(() => arrived.length);
      clearTimeout(timer);
      if (arrived.length === 0) throw ended;
      const text = String(arrived.shift());
      try {
        return frameSchema.parse(JSON.parse(text));
      } catch {
        throw new ServiceError(
          `${server} sent something that is not OpenEnv's protocol: ${text.slice(0, 120)}`,
        );
      }
    },
    close() {
      if (isOpen && !ended) socket.send(JSON.stringify({ type: 'close' }));
      socket.close();
    },
  };
}

/** OpenEnv has no standard text field. The usual ones are read as they are, and any others are shown by name. */
function readFields({ metadata, ...fields }: Record<string, unknown>): object {
  const main = TEXT_FIELDS.map((name) => fields[name]).find((value) => typeof value === 'string');
  // With no text beside it, a field such as `state` is what the player must see.
  const beside = main === undefined ? {} : signalsIn(fields);
  const signals = { ...signalsIn(Object(metadata)), ...beside };
  // OpenEnv's own TextArena wrapper keeps the prompt, and tells what happened in messages.
  const messages = z.array(z.object({ content: z.string() })).safeParse(fields.messages).data;
  if (main !== undefined && messages) {
    const news = messages.map(({ content }) => content).filter((one) => !main.includes(one));
    return { ...signals, observation: [main, ...news].join('\n') };
  }
  const shown = Object.entries(fields).filter(
    ([name, value]) => !(name in beside) && name !== 'info' && value !== null && value !== '',
  );
  const lines = shown.map(([name, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return value === main || (shown.length === 1 && text === value) ? text : `${name}: ${text}`;
  });
  return { ...signals, observation: lines.join('\n') };
}

/** In the form that a module returns. */
function resultOf(frame: Frame, address: string): object {
  if (frame.type === 'error')
    throw new ServiceError(
      `The environment at ${address} stopped: ${frame.data.message.slice(0, 500)} (${frame.data.code})`,
    );
  const { observation, reward, done } = frame.data;
  const seen =
    typeof observation === 'object' && observation ? readFields({ ...observation }) : { observation };
  return { ...seen, reward: reward ?? 0, done: done ?? false };
}

export function openEnvHost(address: string, options: ServerOptions): Host {
  const { patienceMs = PATIENCE_MS } = options;
  /** Games that wait for a session. Only the first of them asks. */
  const line = new PQueue({ concurrency: 1 });
  let [held, field] = [0, 'message'];
  let onFreed = (): void => {};

  async function step(channel: Channel, reply: string, mayLearn = true): Promise<object> {
    const tried = field;
    const frame = await channel.ask({ type: 'step', data: { [tried]: reply } });
    if (frame.type !== 'error' || frame.data.code !== 'VALIDATION_ERROR') return resultOf(frame, address);
    // A refused action is not played, and the refusal names the fields that it lacks.
    const named = frame.data.errors.filter(({ type }) => type !== 'extra_forbidden');
    const fields = [...new Set(named.map(({ loc }) => String(loc.at(-1))))];
    const others = fields.filter((name) => name !== tried);
    if (!mayLearn || others.length !== 1)
      throw new ServiceError(
        `The environment at ${address} refused the reply as its action${fields.length > 0 ? `, at ${fields.join(' and ')}` : ''}. The action must have one required field, which takes text.`,
      );
    [field] = others;
    return step(channel, reply, false);
  }

  /** Undefined if the server is full. */
  async function tryStart(seed: number): Promise<Session | undefined> {
    const channel = openChannel(address, options);
    try {
      const frame = await channel.ask({ type: 'reset', data: { seed } });
      if (frame.type === 'error' && frame.data.code === 'CAPACITY_REACHED') return void channel.close();
      const opening = resultOf(frame, address);
      held++;
      return {
        opening,
        step: (reply) => step(channel, reply),
        close: () => (channel.close(), held--, onFreed()),
      };
    } catch (error) {
      channel.close();
      // A full server hangs up at once, and its reason can be lost with the connection.
      if (error instanceof Dropped && held > 0) return undefined;
      throw error;
    }
  }

  async function waitForSession(seed: number, signal?: AbortSignal): Promise<Session> {
    let [pause, waited] = [FIRST_PAUSE_MS, 0];
    while (!signal?.aborted && waited < patienceMs) {
      const session = await tryStart(seed);
      if (session) return session;
      if (held === 0 && pause === LONGEST_PAUSE_MS) options.onWaiting?.();
      const wasFreed = await new Promise((resolve) => {
        const timer = setTimeout(resolve, pause);
        onFreed = () => (clearTimeout(timer), resolve(true));
      });
      // While one of our own games plays, a session is sure to come free.
      waited = held > 0 || wasFreed ? 0 : waited + pause;
      pause = wasFreed ? FIRST_PAUSE_MS : Math.min(2 * pause, LONGEST_PAUSE_MS);
    }
    throw new ServiceError(`The environment at ${address} had no free session: other clients hold them all.`);
  }

  return async (seed) => {
    const signal = options.signal?.();
    const session = line.pending === 0 ? await tryStart(seed) : undefined;
    return session ?? line.add(() => waitForSession(seed, signal), { throwOnTimeout: true });
  };
}
