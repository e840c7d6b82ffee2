/** The local server's guarded route: a GET gives its offer, and a WebSocket carries calls to the Tinker server. */
export const TINKER_ROUTE = 'tinker';

/** The model that `credit-lab serve --model` lets the page train. */
export interface Offer {
  model: string;
  baseUrl: string;
  rank: number;
}
