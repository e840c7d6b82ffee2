import { exchange, type Format } from '../format';
import { rewardIn, withUsual } from '../usual';
import { at, has, need, toName } from '../values';

/** Its dumped evaluations. Both texts keep their special tokens. */
export const skyRl: Format = {
  name: 'skyrl',
  matches: (row) => has(row, 'input_prompt', 'output_response'),
  open(source) {
    const usual = withUsual(source);
    return (row) =>
      usual(
        {
          messages: exchange(need(row, 'input_prompt'), row.output_response, source),
          answer: toName(at(row, 'env_extras.reward_spec') ?? at(row, 'env_extras.reward_model')),
          ...rewardIn(row.score, 'score', source),
        },
        row,
      );
  },
};
