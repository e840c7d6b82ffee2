import { realpath } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { basename, resolve, sep } from 'node:path';
import { Command } from 'commander';
import { messageOf } from '../../core/errors';
import { bytesOf, type LogFile } from '../../logs/read/containers/content';
import { FOLLOWING, type Followed } from '../../logs/read/following';
import { listLogs } from '../logFiles';
import { printLine } from '../output';
import { serveSite, type Handler } from '../site';

/** Any port will do, as an ssh tunnel may change it. Another name means that someone else's page was pointed here. */
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;
const LONGEST_RANGE = 2 ** 29 + 2 ** 20;

function isOwnPage({ headers }: IncomingMessage): boolean {
  const { host = '', origin = `http://${host}`, 'sec-fetch-site': site = 'same-origin' } = headers;
  return LOOPBACK.test(host) && origin === `http://${host}` && ['same-origin', 'none'].includes(`${site}`);
}

/** Answers for the logs under these paths: `logs` lists them, and `logs?path=&start=&end=` gives a range of one. */
export async function logHandler(paths: string[]): Promise<Handler> {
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
    const { pathname, searchParams: query } = new URL(`http://localhost${request.url}`);
    if (!pathname.startsWith(FOLLOWING))
      return response.writeHead(302, { Location: `${FOLLOWING}#/inspect` }).end();
    request.url = request.url!.slice(FOLLOWING.length - 1);
    if (pathname !== `${FOLLOWING}logs`) return next();
    if (!isOwnPage(request))
      return response.writeHead(403).end('Logs are served only to their own page, on this computer.');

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
  const address = await serveSite(port, await logHandler(paths));
  const own = new URL(address).port;
  printLine(`Inspect is at ${new URL(`${FOLLOWING}#/inspect`, address)}`);
  printLine(`From another computer, first run: ssh -L ${own}:127.0.0.1:${own} THIS-HOST`);
}

export const viewCommand = (): Command =>
  new Command('view')
    .description('serve Inspect on these logs, and follow them as they grow')
    .argument('<path...>', 'log files, or folders of them')
    .option('--port <n>', 'the port; 0 picks a free one', '4174')
    .action(view);
