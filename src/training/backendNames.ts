export const BACKEND_CHOICES = ['auto', 'webgpu', 'wasm', 'cpu'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];

/** The backend that runs, and why. */
export interface Backend {
  name: Exclude<BackendChoice, 'auto'>;
  reason: string;
}
