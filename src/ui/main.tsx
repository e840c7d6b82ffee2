import '@mantine/core/styles.css';
import './shell/global.css';
import './shell/serverToken';
import { MantineProvider } from '@mantine/core';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App';
import { keepFocus, pressOnce } from './shell/controls';
import { keepForOffline } from './shell/offline';
import { cssVariables, theme } from './shell/theme';
import { followAddress } from './shell/currentRun/address';
import { autosave } from './shell/runs/autosave';

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <App />
    </MantineProvider>
  </StrictMode>,
);

pressOnce();
keepFocus();
autosave();
void followAddress();
keepForOffline();
