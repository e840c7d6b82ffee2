/** Measures the figures of docs/performance.md. Progress goes to standard error. */
import { cpus } from 'node:os';
import { chromium, type Browser } from '@playwright/test';
import { Argument, InvalidArgumentError, program } from 'commander';
import { build } from 'vite';
import { launchOptions } from '../scripts/browser.js';
import { benchCommands } from './commands';
import { benchCompare } from './compare';
import { benchEndurance } from './endurance';
import { buildForPage, serveFolder } from './inPage';
import { benchLanguageGradients, type LanguageRacer } from './language';
import { benchLogs } from './logs/command';
import { benchPresets } from './presets';
import { benchPage } from './production';
import { benchTraining } from './training';
import { benchUpdates, type Racer } from './updates';

const PARTS = [
  'wasm',
  'webgpu',
  'language',
  'training',
  'page',
  'compare',
  'presets',
  'commands',
  'logs',
  'endurance',
] as const;
/** This many of the first parts need no browser. */
const UNDER_NODE = 3;
type Part = (typeof PARTS)[number];

interface Flags {
  node?: boolean;
  full?: boolean;
  minutes: number;
  against?: string;
}

function positive(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

const SITE = '.cache/pages/site';
/** Memory can be measured only in an isolated page, and only at once with this flag. */
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
const EAGER_MEMORY = '--enable-blink-features=ForceEagerMeasureMemory';

function printMachine(runtime: string): void {
  console.log(`${cpus().length} × ${cpus()[0].model}, ${runtime}\n`);
}

/** These time the built command. */
const COMMAND_PARTS: Partial<Record<Part, (other?: string) => unknown>> = {
  compare: benchCompare,
  presets: benchPresets,
  commands: benchCommands,
  logs: benchLogs,
};

async function runInBrowser(part: Part, browser: Browser, { full = false, minutes }: Flags): Promise<void> {
  if (part === 'training') return benchTraining(browser);
  if (part === 'wasm' || part === 'webgpu' || part === 'language') {
    const page = await browser.newPage();
    const racer = await (await buildForPage<Racer & LanguageRacer>('bench/updates/page.ts'))(page);
    await (part === 'language' ? benchLanguageGradients(racer) : benchUpdates(part, racer, full));
    return page.close();
  }
  await build({ build: { outDir: SITE } });
  if (part === 'endurance') return benchEndurance(browser, await serveFolder(SITE, ISOLATION), minutes);
  await benchPage(browser, await serveFolder(SITE));
}

async function runUnderNode(parts: Part[], { full = false }: Flags): Promise<void> {
  const backends = parts.filter((part) => part === 'wasm' || part === 'webgpu');
  if (parts.some((part) => PARTS.indexOf(part) >= UNDER_NODE))
    program.error('Only the parts wasm, webgpu and language run under Node.');
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: create([]), userAgent: 'Node' } });
  const racer = await import('./updates/race');
  printMachine(`Node ${process.version}`);
  for (const backend of backends) await benchUpdates(backend, racer, full);
  if (parts.includes('language'))
    await benchLanguageGradients({ ...racer, ...(await import('./language/race')) });
  // Dawn would keep the process alive.
  process.exit();
}

await program
  .name('npm run bench --')
  .addArgument(new Argument('[parts...]', 'by default, all but endurance').choices(PARTS))
  .option('--node', 'race the updates under Node, on Dawn, instead of in a browser')
  .option('--full', 'add the heats that take minutes')
  .option(
    '--against <folder>',
    'with presets, commands or logs: a built checkout of another version, to run beside this one',
  )
  .option('--minutes <n>', 'the length of the endurance run', positive, 20)
  .action(async (chosen: Part[], flags: Flags) => {
    const parts = chosen.length > 0 ? chosen : PARTS.slice(0, flags.node ? UNDER_NODE : -1);
    if (flags.node) return runUnderNode(parts, flags);
    const browser = await chromium.launch({ ...launchOptions, args: [...launchOptions.args, EAGER_MEMORY] });
    printMachine(`Chromium ${browser.version()}`);
    try {
      for (const part of parts)
        await (COMMAND_PARTS[part] ? COMMAND_PARTS[part](flags.against) : runInBrowser(part, browser, flags));
    } finally {
      await browser.close();
    }
  })
  .parseAsync();
