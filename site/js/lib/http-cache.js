/** Fetch again the files of this kind that the page has asked for. The browser's cache may be holding a
 * filter's block page in their place, which a reload would leave there. @param {...string} endings */
export function fetchAfresh(...endings) {
  const asked = new Set(performance.getEntriesByType("resource").map(({ name }) => name));
  for (const address of asked) {
    if (!endings.some((ending) => address.endsWith(ending))) continue;
    fetch(address, { cache: "reload" })
      .then((response) => response.blob())
      .catch(() => {});
  }
}
