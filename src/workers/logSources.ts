/** Where the files of a log come from, for the worker that reads them. */
import { InputError } from '../core/errors';
import type { LogFile } from '../logs/read/containers/content';
import type { Followed } from '../logs/read/following';

/** Files that the user chose, one that the site holds, or those that `credit-lab view` serves, at an address with its token. */
export type LogSource = { files: LogFile[]; others?: string[] } | { shipped: string } | { followed: string };

async function fetched(address: string): Promise<Response> {
  const response = await fetch(address).catch(() => {
    throw new InputError('The server cannot be reached.');
  });
  if (!response.ok)
    throw new InputError(`The server answered ${response.status}. ${(await response.text()).slice(0, 200)}`);
  return response;
}

export async function filesOf(
  source: LogSource,
): Promise<{ files: LogFile[]; others?: string[]; name?: string }> {
  if ('files' in source) return source;
  if ('shipped' in source)
    return {
      files: [
        { path: source.shipped.split('/').at(-1)!, blob: await (await fetched(source.shipped)).blob() },
      ],
    };
  const { name, files, others }: Followed = await (await fetched(source.followed)).json();
  const fileOf = ({ path, size, modified }: Followed['files'][number]): LogFile => ({
    path,
    modified,
    blob: {
      size,
      slice: (start, end) => ({
        arrayBuffer: async () =>
          (
            await fetched(
              `${source.followed}&${new URLSearchParams({ path, start: `${start}`, end: `${end}` })}`,
            )
          ).arrayBuffer(),
      }),
    },
  });
  return { name, others, files: files.map(fileOf) };
}

const WAIT_MS = 1000;

/** A followed run may not have written anything yet. */
export async function firstFilesOf(source: LogSource): ReturnType<typeof filesOf> {
  for (;;) {
    const found = await filesOf(source);
    if (!('followed' in source) || found.files.some(({ blob }) => blob.size > 0)) return found;
    await new Promise((resume) => setTimeout(resume, WAIT_MS));
  }
}
