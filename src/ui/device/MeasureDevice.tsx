import type { ReactNode } from 'react';

export default function MeasureDevice(): ReactNode {
  return null;
}
