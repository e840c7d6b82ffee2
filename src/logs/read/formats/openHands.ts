/** OpenHands' events, of the application and of its SDK: a list by itself, or the `history` of an evaluation's output. */
import { isEvent } from '../containers/entry';
import type { Format } from '../format';
import { callOf, callText, contentText, readMessage, type Message } from '../messages';
import { withUsual } from '../usual';
import { at, isRow, need, rowsIn, toScore, toText, type Row } from '../values';

const spoken = (name: string, given: unknown, thought: unknown): Message[] => {
  const call = callOf({ name, arguments: given });
  return [
    { role: 'assistant', text: callText(call), calls: [call], reasoning: contentText(thought) || undefined },
  ];
};

function readSdkEvent(event: Row): Message[] {
  if (isRow(event.llm_message)) return [readMessage(event.llm_message)];
  if (event.system_prompt) return [{ role: 'system', text: contentText([event.system_prompt]) }];
  if (event.kind === 'ActionEvent')
    return spoken(
      toText(event.tool_name),
      at(event, 'tool_call.arguments') ?? at(event, 'tool_call.function.arguments') ?? event.action,
      contentText(event.thought) || event.reasoning_content,
    );
  const result =
    at(event, 'observation.content') ?? event.observation ?? event.error ?? event.rejection_reason;
  return result === undefined ? [] : [{ role: 'tool', text: contentText(result) }];
}

/** The application's own bookkeeping, which the model neither wrote nor saw as a result. */
const BOOKKEEPING = ['agent_state_changed', 'change_agent_state', 'recall', 'null', 'condensation'];

function readEvent(event: Row): Message[] {
  if (typeof event.kind === 'string') return readSdkEvent(event);
  const { source, action, observation, message } = event;
  const { thought, ...given } = isRow(event.args) ? event.args : ({} as Row);
  if (BOOKKEEPING.includes(toText(action ?? observation))) return [];
  if (action === undefined) return [{ role: 'tool', text: toText(event.content ?? message) }];
  const text = toText(given.content ?? message);
  if (action === 'system') return [{ role: 'system', text }];
  if (source !== 'agent') return [{ role: 'user', text }];
  return action === 'message' ? [{ role: 'assistant', text }] : spoken(toText(action), given, thought);
}

/** Early versions list pairs of an action and its observation. */
const eventsOf = (history: unknown): Row[] => rowsIn([history].flat(2));

export const openHands: Format = {
  name: 'openhands',
  matches: (row) => Array.isArray(row.history) && isEvent([row.history[0]].flat()[0]),
  open(source) {
    const usual = withUsual(source);
    return (row) => {
      const reward =
        row.reward ?? row.resolved ?? at(row, 'report.resolved') ?? at(row, 'test_result.report.resolved');
      const isOutOfTurns = /maximum iteration|MaxIterations/i.test(toText(row.error));
      return usual(
        {
          messages: eventsOf(need(row, 'history')).flatMap(readEvent),
          score: reward === undefined ? "OpenHands' events hold no reward" : toScore(reward),
          solved: typeof reward === 'boolean' ? reward : undefined,
          stop: isOutOfTurns ? 'step-limit' : undefined,
        },
        // Running out of turns, or into a loop, is the agent's own doing.
        isOutOfTurns || /StuckInLoop|stuck in a loop/i.test(toText(row.error))
          ? { ...row, error: undefined }
          : row,
      );
    };
  },
};
