import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const FIELDS = ['Checkbox', 'NativeSelect', 'NumberInput', 'SegmentedControl', 'Switch', 'TextInput'];

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: 8,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
  headings: { fontWeight: '650' },
  components: {
    ...Object.fromEntries(FIELDS.map((field) => [field, { defaultProps: { size: 'xs' } }])),
    Alert: { styles: { root: { overflowWrap: 'anywhere' } } },
    Menu: { defaultProps: { position: 'bottom-end', withInitialFocusPlaceholder: false } },
    CloseButton: { defaultProps: { 'aria-label': 'Close' } },
    // A dialog's <header> would count as a second banner of the page.
    ModalHeader: { defaultProps: { role: 'none' } },
    DrawerHeader: { defaultProps: { role: 'none' } },
    Tooltip: {
      defaultProps: { multiline: true, maw: 320, events: { hover: true, focus: true, touch: true } },
    },
  },
});

/** Mantine's own muted colours fall short of a 4.5:1 contrast. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#59616b',
    '--mantine-color-placeholder': '#6c747e',
    '--mantine-color-error': '#c22525',
    '--mantine-color-anchor': '#364fc7',
    '--page': '#f4f5f8',
    '--surface': '#ffffff',
    '--inset': '#f1f3f6',
    '--line': '#dfe3e8',
    '--good': '#17703a',
    '--bad': '#c22525',
  },
  dark: {
    '--mantine-color-text': '#e2e4e8',
    '--mantine-color-body': '#202227',
    '--mantine-color-dimmed': '#a9afb9',
    '--mantine-color-placeholder': '#a0a6b0',
    '--mantine-color-error': '#ff9494',
    '--mantine-color-anchor': '#91a7ff',
    '--page': '#16171b',
    '--surface': '#202227',
    '--inset': '#2b2e35',
    '--line': '#383c45',
    '--good': '#69db7c',
    '--bad': '#ff9494',
  },
});
