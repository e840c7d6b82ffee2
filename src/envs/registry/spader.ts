export const SPADER_ENVIRONMENTS = {};
