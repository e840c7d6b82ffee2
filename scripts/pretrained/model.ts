import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { skyRlFolder } from '../../src/cli/tinker/skyrl';

/** Small enough for two CPU cores. */
export const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

const WAIT_FOR_ROW = `import sqlite3, sys, time
database = sqlite3.connect(sys.argv[1])
while not (row := database.execute(sys.argv[2], sys.argv[3:]).fetchone()):
    time.sleep(0.1)
print(row[0])`;

/** Waits until SkyRL's own table of requests has such a row, and gives that column of it. */
export function storedByServer(column: string, where: string, ...values: string[]): string {
  const args = [join(skyRlFolder(MODEL), 'server.sqlite'), `select ${column} from futures where ${where}`];
  const options = { encoding: 'utf8', timeout: 3_600_000 } as const;
  return execFileSync('python3', ['-c', WAIT_FOR_ROW, ...args, ...values], options).trim();
}

/** The server's name for the adapter that saved this state. */
export const adapterOf = (state: string): string => state.split('/')[2];
