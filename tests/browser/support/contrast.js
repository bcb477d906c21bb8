// Evaluated in a page. The worst contrast of a number on its cell, over every hue and shade.
() => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  function luminance(shape) {
    pen.fillStyle = getComputedStyle(shape).fill;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  }
  const picture = document.querySelector(".panel svg");
  let worst = { ratio: Infinity };
  for (const hue of ["", "changed", "neutral", "query", "key", "gold"]) {
    const shades = Array.from({ length: 201 }, (_, step) => step / 2);
    picture.innerHTML = shades.map((v) => `<g class="cell ${hue}" style="--v:${v}"><rect/><text/></g>`).join("");
    for (const cell of picture.children) {
      const [ground, number] = [...cell.children].map(luminance);
      const ratio = Math.max(ground / number, number / ground);
      if (ratio < worst.ratio) worst = { ratio, cell: cell.outerHTML };
    }
  }
  return worst;
};
