import { exchange, type Format } from '../format';
import { rewardIn, withUsual } from '../usual';
import { at, has, need, toName } from '../values';

/** Its dumped evaluations. Both texts keep their special tokens. Step-wise training writes a row a turn. */
export const skyRl: Format = {
  name: 'skyrl',
  isLoose: true,
  matches: (row) => has(row, 'input_prompt', 'output_response'),
  open(source) {
    const usual = withUsual(source);
    return (row) => {
      const messages = exchange(need(row, 'input_prompt'), row.output_response, source);
      const { score, byTurn } = rewardIn(row.score, 'score', source);
      // A list is mostly one of tokens.
      const isByTurn = byTurn?.length === messages.filter(({ role }) => role === 'assistant').length;
      const answer = toName(at(row, 'env_extras.reward_spec') ?? at(row, 'env_extras.reward_model'));
      return usual({ messages, answer, score, byTurn: isByTurn ? byTurn : undefined }, row);
    };
  },
};
