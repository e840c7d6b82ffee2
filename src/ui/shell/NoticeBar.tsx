import { Button, CloseButton } from '@mantine/core';
import { useDocumentVisibility, useHover } from '@mantine/hooks';
import { useEffect, type ReactNode } from 'react';
import classes from './App.module.css';
import { dismiss, useNotices, type Notice } from './notices';

/** Milliseconds to see that there is news, and to read a character of it. */
const TIME_TO_NOTICE = 6000;
const TIME_PER_CHARACTER = 60;

function Bar({ notice, others }: { notice: Notice; others: number }): ReactNode {
  const { topic, text, tone = 'info', action } = notice;
  const { ref, hovered } = useHover();
  const isSeen = useDocumentVisibility() === 'visible';
  const expires = tone === 'info' && !action && isSeen && !hovered;
  useEffect(() => {
    if (!expires) return;
    const timer = setTimeout(() => dismiss(topic), TIME_TO_NOTICE + TIME_PER_CHARACTER * text.length);
    return () => clearTimeout(timer);
  }, [expires, topic, text]);
  return (
    <div ref={ref} className={classes.notice} data-tone={tone}>
      <span role="alert" className="wraps" style={{ flex: 1 }}>
        {text}
      </span>
      {action && (
        <Button size="compact-xs" flex="none" onClick={action.run}>
          {action.label}
        </Button>
      )}
      {others > 0 && <small style={{ flex: 'none' }}>{others} more</small>}
      <CloseButton size="sm" aria-label="Close the notice" onClick={() => dismiss(topic)} />
    </div>
  );
}

/** The newest notice, in the header's spare room, where it covers nothing. Closing it shows the one before. */
export function NoticeBar(): ReactNode {
  const notices = useNotices((state) => state.notices);
  const newest = notices.at(-1);
  return newest && <Bar key={newest.topic} notice={newest} others={notices.length - 1} />;
}
