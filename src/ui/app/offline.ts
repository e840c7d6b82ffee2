/// <reference types="vite-plugin-pwa/client" />
import { registerSW } from 'virtual:pwa-register';
import { notify } from './notices';

/** Caches the whole site. A newer release waits until asked, so that it never interrupts a run. */
export function keepForOffline(): void {
  const update = registerSW({
    onNeedRefresh: () =>
      notify({
        topic: 'release',
        text: 'A newer version of Credit Lab is ready. Saved runs are kept.',
        action: { label: 'Reload', run: () => void update() },
      }),
  });
}
