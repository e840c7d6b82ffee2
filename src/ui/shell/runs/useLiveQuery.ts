import { liveQuery } from 'dexie';
import { useEffect, useState } from 'react';
import { database } from './database';

/** Follows a query across tabs. `rows` is undefined until the first answer. The query must be a stable function. */
export function useLiveQuery<Row>(query: () => Promise<Row[]>): { rows?: Row[]; unavailable?: boolean } {
  const [state, setState] = useState({});
  useEffect(() => {
    const fail = (): void => setState({ unavailable: true });
    database.open().catch(fail);
    const watching = liveQuery(query).subscribe((rows) => setState({ rows }), fail);
    return () => watching.unsubscribe();
  }, [query]);
  return state;
}
