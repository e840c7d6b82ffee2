import { byName } from '../../core/settings';
import { clipped } from './methods/clipped';
import { gspo } from './methods/gspo';
import { recOneSide } from './methods/recOneSide';
import { stepClipped } from './methods/stepClipped';
import { lossSection } from './options';

export const LOSSES = byName([clipped, recOneSide, stepClipped, gspo]);

export const lossOptions = lossSection(LOSSES);
