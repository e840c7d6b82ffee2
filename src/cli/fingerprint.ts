/** Hashes of code, so that a kept result is used only by the code that made it. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { statusOf } from './files';
import { packageRoot } from './packageRoot';
import { userFiles } from './userModules';

const { resolve } = createRequire(import.meta.url);

const sha256 = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');

export const hashOf = (key: unknown): string => sha256(JSON.stringify(key)).slice(0, 24);

/** Of their content alone, so that a folder can be moved. */
export function hashOfFiles(paths: string[]): string {
  return hashOf(paths.filter((path) => statusOf(path)?.isFile()).map((path) => sha256(readFileSync(path))));
}

/** The files that this process has run so far. */
function loadedScripts(): string[] {
  const [session, paths] = [new Session(), new Set<string>()];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { url } }) => {
    if (url.startsWith('file:')) paths.add(fileURLToPath(url));
  });
  session.post('Debugger.enable');
  session.disconnect();
  return [...paths].sort();
}

/** The lab's version, its code and its tfjs, with any program that started it with parts of its own. */
export function labFingerprint(): string {
  const root = packageRoot();
  const folder = join(root, import.meta.url.endsWith('.ts') ? 'src' : 'dist/cli', sep);
  const own = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  const named = new Set(userFiles());
  const program = loadedScripts().filter(
    (path) => !path.startsWith(folder) && !path.includes(`${sep}node_modules${sep}`) && !named.has(path),
  );
  const versions = [join(root, 'package.json'), resolve('@tensorflow/tfjs-core/package.json')];
  return hashOfFiles([...versions, ...own.sort(), ...program]);
}
