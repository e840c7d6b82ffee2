/** What `credit-lab view` and its page agree on. */

/** The page is served under this folder, and knows by that to follow the server's logs. */
export const FOLLOWING = '/following/';

export interface Followed {
  name: string;
  files: { path: string; size: number; modified?: number }[];
  others: string[];
}
