import type { ReactNode } from 'react';

export default function LlmLab(): ReactNode {
  return null;
}
