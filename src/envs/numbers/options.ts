import * as z from 'zod';
import { integerSetting, switchSetting } from '../../core/settings';
import { turnsSetting } from '../contract';
import { slipSetting } from '../inquiry/descriptors';

/** Those of AR-Bench's game, 4 digits of 10. Every secret is enumerated, and so is every pair of them. */
const MOST_SECRETS = 5040;

function countSecrets(digits: number, symbols: number): number {
  return digits === 0 ? 1 : symbols * countSecrets(digits - 1, symbols - 1);
}

export const options = z
  .strictObject({
    digits: integerSetting({
      title: 'Digits',
      help: 'The length of the secret. Its digits are all different.',
      min: 1,
      max: 7,
      initial: 3,
    }),
    symbols: integerSetting({
      title: 'Symbols',
      help: `How many digits there are to choose from. At most ${MOST_SECRETS} secrets may result.`,
      min: 2,
      max: 10,
      initial: 5,
    }),
    paperSet: switchSetting({
      title: "The paper's instances",
      help: 'Use its 1908 games of 3 or 4 digits and 4 or 5 symbols, instead of the size above.',
      initial: false,
    }),
    turns: turnsSetting(10),
    slip: slipSetting(),
  })
  .superRefine(({ digits, symbols }, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', path: ['digits'], message });
    if (context.issues.length > 0) return;
    if (digits > symbols) refuse(`must be at most ${symbols}, the number of symbols, as no digit repeats`);
    else if (countSecrets(digits, symbols) > MOST_SECRETS)
      refuse(
        `must be lower: ${digits} of ${symbols} symbols make ${countSecrets(digits, symbols)} secrets, and the limit is ${MOST_SECRETS}`,
      );
  });
export type NumbersOptions = z.output<typeof options>;
