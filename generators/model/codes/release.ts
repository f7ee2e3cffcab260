export const releaseCodes = {};
