import { useEffect, useRef, useState, type MouseEvent } from 'react';

interface Dialog {
  isOpen: boolean;
  open(event: MouseEvent<HTMLElement>): void;
  close(): void;
}

/** For a dialog that exists only while it is open, and so cannot hand the focus back to its button itself. */
export function useDialog(): Dialog {
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isOpen) opener.current?.focus({ preventScroll: true });
  }, [isOpen]);
  return {
    isOpen,
    open({ currentTarget }) {
      opener.current = currentTarget;
      setOpen(true);
    },
    close: () => setOpen(false),
  };
}
