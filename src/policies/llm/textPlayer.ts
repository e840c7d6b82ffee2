import type { Episode, Note } from '../../core/rollout';
import type { TurnContext, World } from '../../envs/contract';
import { readNote, solvePrompt, updatePrompt, type Prompts } from './prompts';
import type { Message, Reply } from './reply';
import type { Actor } from '../contract';
import type { Move, Player, Recorded } from '../player';

/** A model or a person. `observation` and `context` are absent when it is asked for a note. */
export type Speaker = (dialogue: Message[], observation?: unknown, context?: TurnContext) => Promise<Reply>;

function moveOf<Action>({ text, reasoning, tokens }: Reply, action: Action): Move<Action> {
  return { action, text, reasoning, tokens };
}

function repeated({ turn: { action, reasoning, tokens } }: Recorded): Reply {
  return { text: action, reasoning, tokens };
}

/** Plays through the text interface. Each task is a new dialogue, so only the note passes between them. */
export class TextPlayer implements Player {
  private dialogue: Message[] = [];
  private inSequence = false;

  constructor(
    private readonly world: World,
    private readonly prompts: Prompts,
    private readonly speak: Speaker,
  ) {}

  begin(first: unknown, note: Note, tasksLeft: number): void {
    this.inSequence ||= tasksLeft > 0;
    const content = solvePrompt(
      this.prompts,
      this.world.text.rules(first),
      this.inSequence ? note : undefined,
    );
    this.dialogue = [{ role: 'system', content }];
  }

  async act(
    context: TurnContext,
    prompt: string,
    observation: unknown,
    recorded?: Recorded,
  ): Promise<Move<unknown>> {
    const asked: Message[] = [...this.dialogue, { role: 'user', content: prompt }];
    const reply = recorded ? repeated(recorded) : await this.speak(asked, observation, context);
    // Some servers refuse an empty message.
    this.dialogue = [...asked, { role: 'assistant', content: reply.text || '(no reply)' }];
    return moveOf(reply, this.world.text.parse(reply.text, observation));
  }

  async writeNote(solved: Episode, recorded?: Recorded): Promise<Move<Note | null>> {
    const reply = recorded
      ? repeated(recorded)
      : await this.speak([{ role: 'user', content: updatePrompt(this.prompts, solved) }]);
    return moveOf(reply, readNote(reply.text));
  }
}

/** It plays all the rollouts that it is given at once. */
export function textActor(prompts: Prompts, speak: Speaker, together = 1): Actor {
  return {
    together,
    play: (pending) =>
      Promise.all(pending.map(({ world, play }) => play(new TextPlayer(world, prompts, speak)))),
  };
}
