import type { ReactNode } from 'react';

export default function ComparePage(): ReactNode {
  return null;
}
