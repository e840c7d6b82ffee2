/** Why a reply ended. Servers have words of their own for it, which the SDK reads as an ordinary end. */

const FINISHES = {
  /** The model's own doing, a loop that the server broke off included. */
  own: /^(stop(_sequence)?|eos(_token)?|end(_turn)?|complete|tool_(calls|use)|function_call.*|repetition)$/i,
  cut: /^((model_)?length|max_tokens|model_context_window_exceeded)$/i,
  /** Gemini adds its reason, as in "content_filter: RECITATION", or gives only that. */
  filtered: /^(content_filter.*|safety|recitation|blocklist|prohibited_content|spii|sensitive|refusal)$/i,
  interrupted: /^(abort(ed)?|cancell?ed|insufficient_system_resource|(network_)?error|timeout|other)$/i,
};

export type Finish = keyof typeof FINISHES;

/** Undefined for a word that is not known here. Some servers give none at an ordinary end. */
export function finishOf(reason: unknown): Finish | undefined {
  if (!reason) return 'own';
  return (Object.keys(FINISHES) as Finish[]).find((finish) => FINISHES[finish].test(String(reason)));
}
