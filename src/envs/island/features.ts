import { defineFeatures } from '../features';

export const LINK_FEATURES = defineFeatures('link', {
  top: 'Follow the link tagged top.',
  deep: 'Follow the link tagged deep.',
  off: 'Follow the link tagged off.',
  answer: 'Answer with every animal read so far.',
});
