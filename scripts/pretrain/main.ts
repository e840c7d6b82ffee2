/** Makes base models, and writes each beside its card: `npm run pretrain -- notes`. */
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { Argument, program } from 'commander';
import type { Card } from '../../src/policies/language/bases/base';
import { startBackend } from '../../src/training/backend';
import { pretrain } from './pretrain';
import { RECIPES } from './recipes';

async function writeBases(names: string[], { out }: { out: string }): Promise<void> {
  await startBackend('wasm');
  for (const name of names) {
    const { architecture, weights, tokens } = await pretrain(name, RECIPES[name]);
    const bytes = Buffer.from(weights.buffer);
    const card: Card = { architecture, sha256: createHash('sha256').update(bytes).digest('hex'), tokens };
    writeFileSync(`${out}/${name}.card.data.json`, JSON.stringify(card));
    writeFileSync(`${out}/${name}.weights.data.json`, JSON.stringify(bytes.toString('base64')));
    console.log(`${name}: ${weights.length} weights, ${tokens} tokens, sha256 ${card.sha256}`);
  }
}

await program
  .name('npm run pretrain --')
  .addArgument(new Argument('<base...>').choices(Object.keys(RECIPES)))
  .option('--out <folder>', 'where to write them', 'src/policies/language/bases')
  .action(writeBases)
  .parseAsync();
