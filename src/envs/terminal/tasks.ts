import type { Rng } from '../../core/rng';
import { FILE_MODE } from './disk';
import { Draft, MODES, type Bundle, type Item, type TerminalTask, type Verb } from './draft';
import type { Check } from './goals';
import { join, nameOf, parentOf, type Side } from './paths';

const present = (item: Item): Check => ({ ...item, is: 'file' });
const absent = ({ side, path }: Item): Check => ({ side, path, is: 'absent' });

/** Asks for the file to be put at a path, and returns it as it will be there. */
function send(draft: Draft, verb: Verb, item: Item, side: Side, path: string): Item {
  draft.ask(verb, item, path);
  return { side, path, content: item.content };
}

function upload(draft: Draft, item: Item, folder = draft.folder('remote')): Item {
  return send(draft, 'upload', item, 'remote', join(folder, nameOf(item.path)));
}

function download(draft: Draft, item: Item): Item {
  return send(draft, 'download', item, 'local', join(draft.folder('local'), nameOf(item.path)));
}

function rename(draft: Draft, item: Item): Item {
  return send(draft, 'rename', item, item.side, join(parentOf(item.path), draft.fileName()));
}

function relocate(draft: Draft, verb: 'move' | 'copy', item: Item): Item {
  return send(draft, verb, item, item.side, join(draft.folder(item.side), nameOf(item.path)));
}

function chmod(draft: Draft, item: Item, oldMode: string): Check {
  const mode = draft.rng.pick(MODES.filter((other) => other !== oldMode));
  draft.ask('chmod', item, mode);
  return { side: item.side, path: item.path, is: 'mode', mode };
}

function mkdir(draft: Draft, side: Side, depth: number): Check {
  const path = draft.newFolders(side, depth);
  draft.ask('mkdir', { side, path });
  return { side, path, is: 'folder' };
}

/** The archive belongs beside the folder, which the task does not say. */
function pack(draft: Draft, side: Side, { name, files, archiveName, archive }: Bundle): Item {
  const parent = draft.folder(side);
  for (const [path, content] of files) draft.file(side, join(parent, path), { content });
  const folder = { side, path: join(parent, name), content: archive };
  return send(draft, 'pack', folder, side, join(parent, archiveName));
}

function extract(draft: Draft, archive: Item, { files }: Bundle): Check[] {
  const folder = parentOf(archive.path);
  draft.ask('extract', archive, folder);
  return files.map(([path, content]) => present({ side: archive.side, path: join(folder, path), content }));
}

/** Sets up the files, asks for the jobs, and returns the goal. */
type TaskType = (draft: Draft) => Check[];

export const SINGLE_TYPES = {
  upload: (draft) => [present(upload(draft, draft.file('local')))],
  download: (draft) => [present(download(draft, draft.file('remote')))],
  rename(draft) {
    const file = draft.file(draft.eitherSide());
    return [absent(file), present(rename(draft, file))];
  },
  move(draft) {
    const file = draft.file(draft.eitherSide());
    return [absent(file), present(relocate(draft, 'move', file))];
  },
  chmod(draft) {
    const side = draft.isWindows('local') ? 'remote' : draft.eitherSide();
    const mode = draft.rng.pick(MODES);
    return [chmod(draft, draft.file(side, undefined, { mode }), mode)];
  },
  delete(draft) {
    const file = draft.file(draft.eitherSide());
    draft.ask('delete', file);
    return [absent(file)];
  },
  copy(draft) {
    const file = draft.file(draft.eitherSide());
    return [present(file), present(relocate(draft, 'copy', file))];
  },
  pack(draft) {
    const side = draft.eitherSide();
    return [present(pack(draft, side, draft.bundle(side)))];
  },
  mkdir: (draft) => [mkdir(draft, draft.eitherSide(), draft.rng.integer(2, 4))],
} satisfies Record<string, TaskType>;

export const COMPOSITE_TYPES = {
  'pack+upload': (draft) => [present(upload(draft, pack(draft, 'local', draft.bundle('local'))))],
  'download+extract'(draft) {
    const bundle = draft.bundle('local');
    const path = join(draft.folder('remote'), bundle.archiveName);
    return extract(draft, download(draft, draft.file('remote', path, { content: bundle.archive })), bundle);
  },
  'mkdir+upload'(draft) {
    const folder = mkdir(draft, 'remote', draft.rng.integer(2, 3));
    return [folder, present(upload(draft, draft.file('local'), folder.path))];
  },
  'upload+chmod'(draft) {
    const uploaded = upload(draft, draft.file('local'));
    return [present(uploaded), chmod(draft, uploaded, FILE_MODE)];
  },
  'upload+delete'(draft) {
    const file = draft.file('local');
    const uploaded = upload(draft, file);
    draft.ask('delete', file);
    return [present(uploaded), absent(file)];
  },
  'pack+upload+extract'(draft) {
    const bundle = draft.bundle('local');
    return extract(draft, upload(draft, pack(draft, 'local', bundle)), bundle);
  },
  'download+rename'(draft) {
    const downloaded = download(draft, draft.file('remote'));
    return [absent(downloaded), present(rename(draft, downloaded))];
  },
  'backup+upload'(draft) {
    const old = draft.file('remote');
    const backup = send(draft, 'copy', old, 'remote', `${old.path}.bak`);
    const fresh = draft.file('local', join(draft.folder('local'), nameOf(old.path)));
    return [present(backup), present(upload(draft, fresh, parentOf(old.path)))];
  },
} satisfies Record<string, TaskType>;

export function taskOfType(type: TaskType, rng: Rng): TerminalTask {
  const draft = new Draft(rng);
  draft.task.checks = type(draft);
  return draft.task;
}

/** Nothing is shared between tasks: each has its own system, server and files. */
export function generateTask(rng: Rng): TerminalTask {
  return taskOfType(rng.pick(Object.values<TaskType>(rng.chance(0.5) ? SINGLE_TYPES : COMPOSITE_TYPES)), rng);
}
