import type { LaunchOptions } from '@playwright/test';

export function findBrowser(options?: { prefersShell?: boolean }): string | undefined;
export const launchOptions: LaunchOptions & { args: string[] };
