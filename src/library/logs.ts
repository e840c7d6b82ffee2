import { openFiles } from '../logs/inspect/open';
import { InputError } from '../core/errors';
import { toPlain } from './plain';
import type { Log } from './types';

export async function readLogs(files: { path: string; content: Blob | Uint8Array | string }[]): Promise<Log> {
  if (
    !Array.isArray(files) ||
    !files.every((file) => typeof file?.path === 'string' && file.content !== undefined)
  )
    throw new InputError('readLogs takes a list of files, each { path, content }.');
  const { format, groups, withText, warnings, means } = await openFiles(
    files.map(({ path, content }) => ({ path, blob: new Blob([content as BlobPart]) })),
  );
  if (means)
    throw new InputError(
      'These files have only means by step, and no rollouts. credit-lab inspect shows their curves.',
    );
  return { format, groups: (await withText([...groups.keys()])).map(toPlain), warnings };
}
