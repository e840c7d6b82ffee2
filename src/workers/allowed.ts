/** What the visitor wrote or agreed to, as the page last told this worker. No other code runs, and no other address is called. */
export const allowed = { code: [] as string[], environments: [] as string[] };

export type Allowed = typeof allowed;
