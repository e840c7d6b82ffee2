/** A chat server on loopback that says what a test tells it to. It speaks OpenAI's protocol and Anthropic's. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

export interface Chat {
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** Anthropic's system prompt and content blocks are put into OpenAI's form. */
  messages: { role: string; content: string }[];
  time: number;
}

type Said = { content: string; reasoning?: string; finish?: string; tokens?: number | null };
type Sent = { role: string; content: string | { text: string }[] };

export type Answer =
  | string
  | Said
  | { status: number; body: unknown; headers?: Record<string, string> }
  /** Leaves the request open, or breaks the connection. */
  | { socket: 'hang' | 'drop' };

export type Script = (chat: Chat, index: number) => Answer | Promise<Answer>;

export const INPUT_TOKENS = 50;
export const OUTPUT_TOKENS = 7;

export function failure(status: number, message: string, headers?: Record<string, string>): Answer {
  return { status, body: { error: { message } }, headers };
}

/** As strict as the strictest real server: any other header fails the preflight. */
function corsHeaders(path: string) {
  const keyHeaders = 'x-api-key, anthropic-version, anthropic-dangerous-direct-browser-access';
  return {
    'access-control-allow-origin': '*',
    'access-control-allow-headers': `content-type, ${path.includes('anthropic') ? keyHeaders : 'authorization'}`,
    'access-control-expose-headers': 'retry-after',
  };
}

function completion(path: string, { content, reasoning, finish = 'stop', tokens = OUTPUT_TOKENS }: Said) {
  if (path.endsWith('/messages')) {
    const thinking = reasoning ? [{ type: 'thinking', thinking: reasoning, signature: '' }] : [];
    return {
      type: 'message',
      content: [...thinking, { type: 'text', text: content }],
      stop_reason: finish === 'length' ? 'max_tokens' : 'end_turn',
      usage: { input_tokens: INPUT_TOKENS, output_tokens: tokens },
    };
  }
  return {
    choices: [
      { message: { role: 'assistant', content, reasoning_content: reasoning }, finish_reason: finish },
    ],
    usage: tokens === null ? undefined : { prompt_tokens: INPUT_TOKENS, completion_tokens: tokens },
  };
}

function messagesOf({ system, messages }: { system?: Sent['content']; messages: Sent[] }) {
  const plain = (content: Sent['content']) =>
    typeof content === 'string' ? content : content.map(({ text }) => text).join('');
  const all = system ? [{ role: 'system', content: system }, ...messages] : messages;
  return all.map(({ role, content }) => ({ role, content: plain(content) }));
}

export async function startServer(script: Script, { cors = true, key = '' } = {}) {
  const server = createServer(async (request, response) => {
    const { url: path = '', headers } = request;
    const send = (status: number, body: unknown, more = {}) => {
      response.writeHead(status, {
        'content-type': 'application/json',
        ...(cors && corsHeaders(path)),
        ...more,
      });
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    };
    if (request.method === 'OPTIONS') return send(204, '');
    const given = headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', '') ?? '';
    state.keys.push(String(given));
    // Real servers quote the key that they refuse.
    if (key && given !== key)
      return send(401, { error: { message: `Incorrect API key provided: ${given}` } });
    if (request.method === 'GET') return send(200, { data: [{ id: 'scripted' }, { id: 'arbiter' }] });

    const body = JSON.parse(await readText(request));
    const chat = { path, headers, body, messages: messagesOf(body), time: Date.now() };
    state.mostOpen = Math.max(state.mostOpen, ++state.open);
    response.on('close', () => state.open--);
    const answer = await state.script(chat, state.chats.push(chat) - 1);
    if (typeof answer === 'string') send(200, completion(path, { content: answer }));
    else if ('status' in answer) send(answer.status, answer.body, answer.headers);
    else if ('content' in answer) send(200, completion(path, answer));
    else if (answer.socket === 'drop') request.socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const state = {
    script,
    url: `${origin}/v1`,
    anthropicUrl: `${origin}/anthropic/v1`,
    chats: [] as Chat[],
    keys: [] as string[],
    /** Chat requests not yet answered or aborted. */
    open: 0,
    mostOpen: 0,
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(closed));
    },
  };
  return state;
}

export type ScriptedServer = Awaited<ReturnType<typeof startServer>>;
