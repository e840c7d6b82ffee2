/// <reference types="vite-plugin-pwa/client" />
import { registerSW } from 'virtual:pwa-register';
import { notify } from './notices';

/** Caches the whole site. A newer release waits until asked, in each tab, so that it never interrupts a run. */
export function keepForOffline(): void {
  let wasAsked = false;
  const offer = (text: string, run: () => void): void =>
    notify({ topic: 'release', text, action: { label: 'Reload', run } });
  const onTakeOver = (): void => {
    if (wasAsked) return location.reload();
    offer(
      'Another tab updated Credit Lab. Training goes on here, but opening anything new may need a reload. Saved runs are kept.',
      () => location.reload(),
    );
  };
  const update = registerSW({
    onNeedRefresh() {
      navigator.serviceWorker.addEventListener('controllerchange', onTakeOver);
      offer('A newer version of Credit Lab is ready. Saved runs are kept.', () => {
        wasAsked = true;
        void update();
      });
    },
    // Without this, the plugin reloads every tab once the newer release takes over.
    onNeedReload() {},
  });
}
