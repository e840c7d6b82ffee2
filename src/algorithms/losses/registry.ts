import { byName } from '../../core/settings';
import { cispo } from './methods/cispo';
import { clipped } from './methods/clipped';
import { gmpo } from './methods/gmpo';
import { gspo } from './methods/gspo';
import { recOneSide } from './methods/recOneSide';
import { sapo } from './methods/sapo';
import { stepClipped } from './methods/stepClipped';
import { lossSection } from './options';

export const LOSSES = byName([clipped, recOneSide, stepClipped, gspo, cispo, sapo, gmpo]);

export const lossOptions = lossSection(LOSSES);
