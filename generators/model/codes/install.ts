export const installCodes = {};
