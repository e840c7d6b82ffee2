import '@mantine/core/styles.css';
import './app/global.css';
import { MantineProvider } from '@mantine/core';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { keepForOffline } from './app/offline';
import { cssVariables, theme } from './app/theme';
import { followAddress } from './lab/address';
import { autosave } from './runs/autosave';

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <App />
    </MantineProvider>
  </StrictMode>,
);

autosave();
void followAddress();
keepForOffline();
