import { useState, type ReactNode } from 'react';
import { mean } from '../../../core/math';
import type { Turn } from '../../../core/rollout';
import { Hint } from '../blocks';
import { chance, fixed, plural, signed, whole } from '../format';
import { COLOURINGS, shade } from '../tokens/colourings';
import classes from '../tokens/Tokens.module.css';

const MOST_DRAWN = 1500;

interface Props {
  turn: Turn;
  byToken?: number[];
  /** The size of advantage that gets the full colour. */
  reach: number;
}

/** A logged turn's tokens, coloured by their own advantages if they have them, and else by their probability. Give it a key per turn. */
export default function LoggedTokens({
  turn: { logprobs = [], tokenTexts },
  byToken,
  reach,
}: Props): ReactNode {
  const advantages = byToken?.length === logprobs.length ? byToken : undefined;
  const [chosen, choose] = useState(() =>
    logprobs.reduce((least, own, at) => (own < logprobs[least] ? at : least), 0),
  );

  const textOf = (at: number): string =>
    tokenTexts?.[at]?.replaceAll('\n', '↵').trim() || (tokenTexts ? '␣' : `${at + 1}`);
  return (
    <section aria-label="Tokens">
      <div className={`inset ${classes.tokens}`} style={{ maxHeight: '14rem', overflowY: 'auto' }}>
        {logprobs.slice(0, MOST_DRAWN).map((logprob, at) => (
          <button
            key={at}
            className={classes.written}
            style={{
              background: advantages
                ? shade(COLOURINGS.advantage, advantages[at], reach)
                : shade(COLOURINGS.probability, Math.exp(logprob), 1),
            }}
            aria-label={`${textOf(at)}, ${advantages ? signed(advantages[at]) : chance(logprob)}`}
            aria-pressed={at === chosen}
            onPointerEnter={() => choose(at)}
            onFocus={() => choose(at)}
          >
            {textOf(at)}
          </button>
        ))}
      </div>
      <Hint mt={4} className="numeric">
        Token {chosen + 1}
        {tokenTexts && `, “${textOf(chosen)}”,`} had a probability of {chance(logprobs[chosen])}
        {advantages
          ? `, and gets an advantage of ${signed(advantages[chosen], 3)}. The colour is the advantage`
          : '. A stronger colour is likelier'}
        , and the mean log-probability of the {plural(logprobs.length, 'token')} is {fixed(mean(logprobs), 3)}
        .{logprobs.length > MOST_DRAWN && ` The first ${whole(MOST_DRAWN)} are drawn.`}
        {!tokenTexts && ' The log does not hold their text.'}
      </Hint>
    </section>
  );
}
