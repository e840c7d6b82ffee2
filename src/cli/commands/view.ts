import { realpath } from 'node:fs/promises';
import { basename, resolve, sep } from 'node:path';
import { Command } from 'commander';
import { messageOf } from '../../core/errors';
import { bytesOf, type LogFile } from '../../logs/read/containers/content';
import { FOLLOWING, type Followed } from '../../logs/read/following';
import { Guard } from '../guard';
import { listLogs } from '../logFiles';
import { printLine } from '../output';
import { serveSite, type Handler } from '../site';

const LONGEST_RANGE = 2 ** 29 + 2 ** 20;

/** Answers for the logs under these paths: `logs` lists them, and `logs?path=&start=&end=` gives a range of one. */
export async function logHandler(paths: string[], guard: Guard): Promise<Handler> {
  await listLogs(paths);
  const roots = await Promise.all(paths.map((path) => realpath(path)));
  // A link may lead out of the folder.
  const isInside = (path: string): Promise<boolean> =>
    realpath(path).then(
      (real) =>
        roots.some((root) => real === root || real.startsWith(root.endsWith(sep) ? root : root + sep)),
      () => false,
    );
  let listed = new Map<string, LogFile>();

  async function list(): Promise<Followed> {
    const { files, others } = await listLogs(paths);
    const inside = await Promise.all(files.map(({ path }) => isInside(path)));
    listed = new Map(files.filter((_, at) => inside[at]).map((file) => [file.path, file]));
    return {
      name: paths.map((path) => basename(resolve(path))).join(', '),
      files: [...listed.values()].map(({ path, blob, modified }) => ({ path, size: blob.size, modified })),
      others: [
        ...others,
        ...files.filter((_, at) => !inside[at]).map(({ path }) => `${path} (a link out of the folder)`),
      ],
    };
  }

  return async (request, response, next) => {
    const { pathname, search, searchParams: query } = new URL(`http://localhost${request.url}`);
    if (!pathname.startsWith(FOLLOWING))
      return response.writeHead(302, { Location: `${FOLLOWING}${search}#/inspect` }).end();
    request.url = request.url!.slice(FOLLOWING.length - 1);
    if (pathname !== `${FOLLOWING}logs`) return next();
    const refusal = guard.refusal(request);
    if (refusal) return response.writeHead(403).end(refusal);

    const headers = {
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
      'Cross-Origin-Resource-Policy': 'same-origin',
    };
    const send = (status: number, type: string, body: string | Uint8Array): unknown =>
      response.writeHead(status, { ...headers, 'Content-Type': type }).end(body);
    try {
      if (!query.has('path')) return send(200, 'application/json', JSON.stringify(await list()));
      const file = listed.get(query.get('path')!);
      const [start, end] = [Number(query.get('start')), Number(query.get('end'))];
      if (!file || !(await isInside(file.path))) return send(404, 'text/plain', 'There is no such log.');
      if (![start, end].every(Number.isSafeInteger) || start < 0 || end - start > LONGEST_RANGE)
        return send(400, 'text/plain', 'That is no range.');
      return send(200, 'application/octet-stream', await bytesOf(file.blob, start, end));
    } catch (error) {
      return send(404, 'text/plain', messageOf(error));
    }
  };
}

async function view(paths: string[], { port }: { port: string }): Promise<void> {
  const guard = new Guard();
  const address = await serveSite(port, await logHandler(paths, guard));
  const own = new URL(address).port;
  printLine(`Inspect is at ${new URL(`${FOLLOWING}?token=${guard.token}#/inspect`, address)}`);
  printLine(`From another computer, first run: ssh -L ${own}:127.0.0.1:${own} THIS-HOST`);
}

export const viewCommand = (): Command =>
  new Command('view')
    .description('serve Inspect on these logs, and follow them as they grow')
    .argument('<path...>', 'log files, or folders of them')
    .option('--port <n>', 'the port; 0 picks a free one', '4174')
    .action(view);
