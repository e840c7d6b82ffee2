/** What every button of the site does, set up once for the whole document. */

const PRESSABLE = 'button, a[href], [role="button"]';

/**
 * A double click is one press. The first click often changes what lies under the pointer: Train becomes Pause, a dialog
 * opens, or the next row moves up. A button that is meant to be pressed quickly again and again has `data-repeats`.
 */
export function pressOnce(): void {
  let pressed: Element | null = null;
  const onClick = (event: MouseEvent): void => {
    const button = (event.target as Element).closest(PRESSABLE);
    // A click from the keyboard or from a script has no count.
    if (event.detail === 1) pressed = button;
    if (event.detail < 2 || !pressed || (button === pressed && button.hasAttribute('data-repeats'))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('click', onClick, true);
}

/**
 * When the focused control is disabled or removed, the focus goes to the nearest part of the page around it, and returns
 * once the control is enabled. It does not go to a neighbour, where one more Enter would press something else.
 */
export function keepFocus(): void {
  /** The control that last had the focus, and then all around it. */
  let path: HTMLElement[] = [];
  let standIn: HTMLElement | undefined;
  addEventListener('focusin', (event) => {
    if (event.target === standIn) return;
    standIn?.removeAttribute('tabindex');
    standIn = undefined;
    path = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  addEventListener('pointerdown', ({ target }) => {
    if (!path[0]?.contains(target as Node)) path = [];
  });

  function mend(): void {
    const [control, ...around] = path;
    const focused = document.activeElement;
    if (!control || !document.hasFocus()) return;
    if (control.isConnected && !control.matches(':disabled')) {
      if (focused === standIn) control.focus({ preventScroll: true });
      return;
    }
    if (focused !== document.body && focused !== control) return;
    // A dialog or menu that has closed gives the focus back by itself.
    standIn = around.find(
      (node) => node.isConnected && node.closest('#root, [role="dialog"]') && !node.hasAttribute('tabindex'),
    );
    standIn?.setAttribute('tabindex', '-1');
    standIn?.focus({ preventScroll: true });
  }
  new MutationObserver(mend).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled'],
  });
}
