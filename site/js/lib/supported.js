/** Whether this browser is new enough to run figures: one late arrival each from Safari, Chrome and Firefox.
 * `BROWSERS` in glassloom/assets/scripts.py has the versions. */
export const SUPPORTED =
  "DecompressionStream" in self && CSS.supports("color", "color-mix(in srgb, red, red)") && "toSorted" in [];
