/** The estimator code that the visitor wrote or agreed to, as the page last told this worker. No other runs. */
export const allowed = { code: [] as string[] };
