// Checks of light and framing on a thumbnail. Neither looks at how light a face is on average:
// light is judged by the highlights, which dark skin in good light has too, and framing by movement.

const COLUMNS = 96;
const ROWS = 54;
// Of 255, in a pixel's strongest colour.
const DARK_HIGHLIGHTS = 70;
const SILHOUETTE_HIGHLIGHTS = 45;
const GLARE = 245;
const GLARE_SHARE = 0.2;
// Where a face is, as shares of the width and the height.
const FACE = { left: 0.44, right: 0.56, top: 0.35, bottom: 0.6 };
const NOISE_LEVELS = 3;
const NOISE_MEDIANS = 4;
const MOVEMENT_FADE = 0.85;
const MIN_MOVEMENT = 60;
const MIDDLE = { left: 0.3, right: 0.7, top: 0.25, bottom: 0.78 };

const across = (index) => ((index % COLUMNS) + 0.5) / COLUMNS;
const down = (index) => (Math.floor(index / COLUMNS) + 0.5) / ROWS;
const within = ({ left, right, top, bottom }, x, y) => x > left && x < right && y > top && y < bottom;
const quantile = (levels, share) => levels.slice().sort()[Math.floor(share * (levels.length - 1))];

function light(levels) {
  if (quantile(levels, 0.99) < DARK_HIGHLIGHTS) return "light-dark";
  const glare = levels.filter((level) => level > GLARE).length / levels.length;
  const face = levels.filter((_, index) => within(FACE, across(index), down(index)));
  const silhouette = glare > GLARE_SHARE && quantile(face, 0.95) < SILHOUETTE_HIGHLIGHTS;
  return silhouette ? "light-behind" : "light-good";
}

/** Returns a function to call a few times a second with a video or an image. */
export function watcher() {
  const canvas = Object.assign(document.createElement("canvas"), { width: COLUMNS, height: ROWS });
  const brush = canvas.getContext("2d", { willReadFrequently: true });
  // Averaging takes a cheap camera's noise out.
  brush.imageSmoothingQuality = "medium";
  const movement = { amount: 0, x: 0, y: 0 };
  let before = null;

  function framing(levels) {
    const changes = levels.map((level, index) => Math.abs(level - (before ?? levels)[index]));
    before = levels;
    // Noise and a change of exposure touch most pixels, and a person only some.
    const noise = NOISE_LEVELS + NOISE_MEDIANS * quantile(changes, 0.5);
    for (const key in movement) movement[key] *= MOVEMENT_FADE;
    changes.forEach((change, index) => {
      const amount = Math.max(0, change - noise);
      movement.amount += amount;
      movement.x += amount * across(index);
      movement.y += amount * down(index);
    });
    if (movement.amount < MIN_MOVEMENT) return "framing-still";
    const centred = within(MIDDLE, movement.x / movement.amount, movement.y / movement.amount);
    return centred ? "framing-good" : "framing-aside";
  }

  return (picture) => {
    brush.drawImage(picture, 0, 0, COLUMNS, ROWS);
    const { data } = brush.getImageData(0, 0, COLUMNS, ROWS);
    const levels = Uint8Array.from({ length: COLUMNS * ROWS }, (_, index) =>
      Math.max(data[4 * index], data[4 * index + 1], data[4 * index + 2]),
    );
    return { light: light(levels), framing: framing(levels) };
  };
}
