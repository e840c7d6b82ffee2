import { create } from 'zustand';

/** A notice is about what is on screen, so it ends with its page and with the Lab's run. Plain news also ends by itself. */
export interface Notice {
  /** A new notice replaces the one with its topic. */
  topic: string;
  text: string;
  tone?: 'info' | 'warning' | 'error';
  /** An offer stands until it is closed, wherever the user goes. */
  action?: { label: string; run(): void };
}

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

function dismissIf(isOver: (notice: Notice) => boolean): void {
  const { notices } = useNotices.getState();
  if (notices.some(isOver)) useNotices.setState({ notices: notices.filter((notice) => !isOver(notice)) });
}

export function dismiss(topic: string): void {
  dismissIf((notice) => notice.topic === topic);
}

/** Call when another page or run takes the screen. */
export function dismissOutdated(): void {
  dismissIf(({ action }) => !action);
}

export function notify(notice: Notice): void {
  dismiss(notice.topic);
  useNotices.setState(({ notices }) => ({ notices: [...notices, notice] }));
}

/** `what` goes on from "This browser cannot save". */
export function warnUnsaved(topic: string, what: string): void {
  notify({ topic, tone: 'warning', text: `This browser cannot save ${what}` });
}
