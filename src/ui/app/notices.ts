import { create } from 'zustand';

export interface Notice {
  /** A new notice replaces the one with its topic. */
  topic: string;
  text: string;
  tone?: 'info' | 'warning' | 'error';
  action?: { label: string; run(): void };
}

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export function dismiss(topic: string): void {
  const { notices } = useNotices.getState();
  if (notices.some((notice) => notice.topic === topic))
    useNotices.setState({ notices: notices.filter((notice) => notice.topic !== topic) });
}

export function notify(notice: Notice): void {
  dismiss(notice.topic);
  useNotices.setState(({ notices }) => ({ notices: [...notices, notice] }));
}
