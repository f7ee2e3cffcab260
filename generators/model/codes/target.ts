export const targetCodes = {};
