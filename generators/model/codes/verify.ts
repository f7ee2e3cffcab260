export const verifyCodes = {};
