import type { ReactNode } from 'react';

export default function LlmSetup(): ReactNode {
  return null;
}
