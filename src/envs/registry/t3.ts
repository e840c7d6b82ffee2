export const T3_ENVIRONMENTS = {};
