#!/usr/bin/env node
/** Takes the place of Python and the bridge: it passes each call on to the stand-in server, with the key that it was given. */
import { createInterface } from 'node:readline';

if (process.argv.includes('credit_lab.tinker_bridge')) {
  const headers = { 'X-API-Key': process.env.TINKER_API_KEY };
  const lines = createInterface(process.stdin).on('close', () => process.exit());
  // Like the SDK, it says nothing when the server goes away.
  lines.on('line', (body) =>
    globalThis.fetch(process.argv.at(-2), { method: 'POST', headers, body }).then(
      async (response) => console.log(await response.text()),
      () => undefined,
    ),
  );
}
