import type { Format } from '../format';
import { asPrompt, readItems, readMessages } from '../messages';
import { withUsual } from '../usual';
import { at, has, rowsIn, toName, toNumber, toScore, toText } from '../values';

export const nemoGym: Format = {
  name: 'nemo-gym',
  matches: (row) => has(row, 'responses_create_params', 'response') || has(row, '_ng_failure_class'),
  open(source) {
    const usual = withUsual(source);
    return (row) => {
      const task = toName(row._ng_task_index);
      const messages = [
        ...asPrompt(readMessages(at(row, 'responses_create_params.input'), 'user')),
        ...readItems(rowsIn(at(row, 'response.output'))),
      ];
      const isCut = at(row, 'response.incomplete_details.reason') === 'max_output_tokens';
      const failure = row._ng_failure_counts_as_zero ? undefined : toName(row._ng_failure_class);
      // Gym gives these a reward of 0, and keeps them out of its own means and of training.
      const isMasked = toNumber(row.mask_sample ?? at(row, 'instance_config.mask_sample')) === 1;
      const excuse = failure ?? (isMasked ? (toName(row.failure_kind) ?? 'mask_sample is set') : undefined);
      const error = toText(at(row, 'response.error.message')) || excuse;
      return usual(
        {
          group: task,
          task,
          messages,
          scope: source.path.replace(/_failures(?=\.jsonl)/, ''),
          score: toScore(excuse && !source.columns.keepErrors ? undefined : row.reward),
          stop: isCut ? 'truncated' : undefined,
          error,
        },
        row,
      );
    };
  },
};
