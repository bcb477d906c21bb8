// Light or dark.

export function applyTheme() {}
