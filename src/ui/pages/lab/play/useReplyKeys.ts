import { useWindowEvent } from '@mantine/hooks';
import type { RefObject } from 'react';

const TAKES_KEYS = 'input, textarea, select, [contenteditable="true"], [role="dialog"], [role="menu"]';

/** Outside any field, a shortcut sends its reply, and any other character begins a typed one. */
export function useReplyKeys(
  box: RefObject<HTMLElement | null>,
  shortcuts: Map<string, { reply: string }>,
  onReply: (text: string) => void,
): void {
  useWindowEvent('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
    if (ctrlKey || metaKey || altKey || !/^\S$/u.test(key) || (target as Element).closest?.(TAKES_KEYS))
      return;
    const choice = shortcuts.get(key);
    // The browser types the character wherever the focus is after this event.
    if (!choice) return box.current?.focus();
    event.preventDefault();
    if (!repeat) onReply(choice.reply);
  });
}
