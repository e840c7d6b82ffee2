import { rounded } from '../../core/math';
import type { Episode, Note } from '../../core/rollout';
import { NOTE } from '../../envs/brief';
import type { BriefText, TurnContext } from '../../envs/contract';
import type { PendingRollout, Valuer } from '../contract';
import type { Move, Player, Recorded } from '../player';
import type { Context } from './contexts';
import type { Reply, Request } from './decoding/decoder';
import { describeChoice } from './decoding/sampling';
import { stateOf, type Moment } from './state';
import { END, type Tokenizer } from './tokenizer';

/** The most tokens of one task and the note after it. Each reply has an end token, and the note a word before it. */
export function longestContext({ longest }: BriefText<unknown, unknown>, stepLimit: number): number {
  return (
    longest.opening +
    stepLimit * (longest.observation + longest.reply + 1) +
    longest.observation +
    longest.note +
    2
  );
}

/** Plays one rollout by reading and writing brief text. Each task is a new context, so only the note passes between them. */
export class LanguagePlayer implements Player {
  readonly readsText = true;
  readonly contexts: Context[] = [];
  /** The critic's row for each turn. */
  readonly turnRows: number[] = [];
  private readonly brief: BriefText<unknown, unknown>;
  private context!: Context;
  private first: unknown;
  private tasksLeft = 0;

  constructor(
    private readonly rollout: PendingRollout,
    private readonly tokenizer: Tokenizer,
    private readonly ask: (request: Request) => Promise<Reply>,
    private readonly temperature: number,
    private readonly critic?: Valuer,
  ) {
    this.brief = rollout.world.brief!;
  }

  begin(first: unknown, note: Note, tasksLeft: number): string {
    const opening = this.brief.opening(first, typeof note === 'string' ? [] : note);
    this.contexts.push((this.context = { tokens: [], written: [], logProbs: [] }));
    [this.first, this.tasksLeft] = [first, tasksLeft];
    this.read(opening);
    return opening;
  }

  async act(
    context: TurnContext,
    prompt: string,
    observation: unknown,
    recorded?: Recorded,
  ): Promise<Move<unknown>> {
    this.read(prompt);
    const reply = await this.write(this.brief.longest.reply, this.momentOf(context), recorded);
    return { ...reply, action: this.brief.parse(reply.text, observation) };
  }

  async writeNote({ closing }: Episode, recorded?: Recorded): Promise<Move<Note | null>> {
    this.read(`${closing} ${NOTE}`);
    const reply = await this.write(this.brief.longest.note, this.momentOf(), recorded);
    return { ...reply, prompt: NOTE, action: this.brief.readNote!(reply.text, this.first) };
  }

  async value(context: TurnContext, prompt: string): Promise<number | undefined> {
    this.read(prompt);
    const { hidden } = await this.ask({
      tokens: this.context.tokens,
      most: 0,
      rng: this.rollout.rng,
      withHidden: true,
    });
    return this.critic?.assess(stateOf(this.momentOf(context), hidden!)).value;
  }

  private momentOf(context?: TurnContext): Moment {
    return {
      elapsed: context ? context.turn / context.stepLimit : 0,
      tasksLeft: this.tasksLeft,
      writingNote: !context,
    };
  }

  private read(text: string): void {
    this.context.tokens.push(...this.tokenizer.encode(text));
  }

  /** Writes until the end token, or until it has written one word more than a reply can have. */
  private async write(
    longest: number,
    moment: Moment,
    recorded?: Recorded,
  ): Promise<Omit<Move<never>, 'action'> & { text: string }> {
    const { rollout, tokenizer, context, critic } = this;
    // Repeated tokens are only read, so they cost one pass together with what follows.
    const repeated = recorded?.turn.written!.slice(0, recorded.tokens) ?? [];
    const words = repeated.map(({ text }) => text);
    this.read(words.join(' '));
    if (recorded?.tokens === undefined) repeated.forEach(() => rollout.rng.next());
    const written = rollout.explain ? repeated : undefined;
    let value: number | undefined;
    if (words.length <= longest && words.at(-1) !== END) {
      const { tokens, logProbs, logits, hidden } = await this.ask({
        tokens: context.tokens,
        most: longest + 1 - words.length,
        rng: rollout.rng,
        withLogits: rollout.explain,
        withHidden: critic !== undefined && words.length === 0,
      });
      if (hidden) {
        const assessed = critic!.assess(stateOf(moment, hidden));
        this.turnRows.push(assessed.row);
        value = assessed.value;
      }
      tokens.forEach((token, at) => {
        const [text, logProb] = [tokenizer.words[token], logProbs[at]];
        context.written.push(context.tokens.length);
        context.tokens.push(token);
        context.logProbs.push(logProb);
        words.push(text);
        written?.push({
          text,
          logProb: rounded(logProb),
          ...describeChoice(logits![at], this.temperature, tokenizer.words),
        });
      });
    }
    return { text: words.filter((word) => word !== END).join(' '), tokens: words.length, written, value };
  }
}
