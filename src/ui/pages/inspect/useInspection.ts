/** Asks the worker what the page shows of an open log. */
import { proxy } from 'comlink';
import { useMemo } from 'react';
import { create } from 'zustand';
import type { Question } from '../../../logs/inspect/inspector';
import type { Evidence, Overview, ToldInsight } from '../../../workers/logAnswers';
import { useInspect, type Session } from './store';
import { useAnswer, type Answer } from '../../components/useAnswer';

/** Mining waits for a pause in the typing or dragging, and for the quicker answers. */
const DELAY = 300;

export interface Asked {
  session: Session;
  question: Question;
  overview: Answer<Overview>;
  insight: Answer<ToldInsight>;
  evidence: Answer<Evidence | undefined>;
}

/** How much of the log has been gone through for a question. It is kept apart, so that it redraws nothing else. */
export const useSearch = create<{ question?: Question; share: number }>(() => ({ share: 0 }));

export function useInspection(session: Session): Asked {
  const { sides, edits, filter, steps, focus } = useInspect();
  const [side] = sides;
  const [from, to] = steps ?? [];
  const question = useMemo(
    (): Question => ({ side, edits, filter, steps: from === undefined ? undefined : [from, to!] }),
    [side, edits, filter, from, to],
  );

  const overview = useAnswer(
    () =>
      session.worker.api.overview(
        question,
        proxy((share: number) => useSearch.setState({ question, share })),
      ),
    [session, question],
  );
  const insight = useAnswer(() => session.worker.api.insight(question), [session, question], DELAY);
  const evidence = useAnswer(
    async () => (focus ? session.worker.api.evidence(question, focus) : undefined),
    [session, question, focus],
  );
  return { session, question, overview, insight, evidence };
}
