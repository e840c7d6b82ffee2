import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { standIn } from './standIn';

export const FAKE_PYTHON = resolve('test/pretrained/fakePython.mjs');
export const MODEL = 'two-words';

/** The stand-in behind an address, for the fake Python to call. */
export async function standInServer(options) {
  const server = standIn(options);
  const keys = new Set();
  async function answer({ method, params }) {
    if (method === 'models') return [{ name: MODEL, contextTokens: null }];
    if (method !== 'export') return server.tinker(method, params);
    writeFileSync(join(params.folder, 'adapter_config.json'), '{}');
    writeFileSync(join(params.folder, 'adapter_model.safetensors'), JSON.stringify(server.adapter.logits));
  }
  const http = createServer(async (request, response) => {
    if (request.method === 'GET') return response.end();
    keys.add(request.headers['x-api-key']);
    const call = await json(request);
    const reply = await answer(call).then(
      (result) => ({ result }),
      ({ message }) => ({ error: message }),
    );
    response.end(JSON.stringify({ id: call.id, ...reply }));
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const close = () => http.close().closeAllConnections();
  return Object.assign(server, { keys, close, baseUrl: `http://127.0.0.1:${http.address().port}` });
}
