import type { ReactNode } from 'react';

export default function PlayLab(): ReactNode {
  return null;
}
