import type { ReactNode } from 'react';

export default function InspectPage(): ReactNode {
  return null;
}
