/** A stand-in for OpenEnv 0.10's WebSocket on loopback: its frames, its limit on sessions, and its refusal of wrong fields. */
import { once } from 'node:events';
import { WebSocketServer } from 'ws';

/** `start(seed)` gives the first observation's fields and a `step`, which gives a reply's data, or 'hang' or 'drop'. */
export async function startOpenEnv(start, { sessions = 1, field = 'message' } = {}) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, path: '/ws' });
  await once(server, 'listening');
  const state = {
    address: `ws://127.0.0.1:${server.address().port}/ws`,
    connections: 0,
    refused: 0,
    open: 0,
    close() {
      for (const socket of server.clients) socket.terminate();
      return new Promise((closed) => server.close(closed));
    },
  };
  server.on('connection', (socket) => {
    const send = (type, data) => socket.send(JSON.stringify({ type, data }));
    state.connections++;
    if (state.open === sessions) {
      state.refused++;
      send('error', { message: 'Server at capacity', code: 'CAPACITY_REACHED', max_sessions: sessions });
      return socket.close();
    }
    state.open++;
    socket.on('close', () => state.open--);
    let game;
    socket.on('message', (text) => {
      const { type, data } = JSON.parse(String(text));
      if (type === 'close') return socket.close();
      if (type === 'reset')
        return send('observation', {
          observation: (game = start(data.seed)).observation,
          reward: null,
          done: false,
        });
      if (!(field in data)) {
        const extra = Object.keys(data).map((name) => ({ type: 'extra_forbidden', loc: [name] }));
        const errors = [{ type: 'missing', loc: [field] }, ...extra];
        return send('error', { message: 'Invalid message', code: 'VALIDATION_ERROR', errors });
      }
      try {
        const result = game.step(data[field]);
        if (result === 'drop') socket.terminate();
        else if (result !== 'hang') send('observation', result);
      } catch (error) {
        send('error', { message: error.message, code: 'EXECUTION_ERROR' });
      }
    });
  });
  return state;
}
