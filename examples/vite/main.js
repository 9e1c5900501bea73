// Maps pO2 in the browser. The bundler needs no setting for WebAssembly or workers.
import { estimateOxygen } from "lumitau";

const frequencyHz = 1600;
const probe = { tau0Seconds: 637e-6, kq: 381 };
const [width, height, frames] = [320, 240, 10];

/** Stands in for a camera: a disc at 15 mmHg in a field at 60, with noise. */
function acquire() {
  const data = new Uint16Array(width * height * frames).map((_, index) => {
    const [x, y] = [index % width, Math.floor(index / width) % height];
    const mmHg = Math.hypot(x - width / 2, y - height / 2) < 60 ? 15 : 60;
    const lag = Math.atan((2 * Math.PI * frequencyHz) / (1 / probe.tau0Seconds + probe.kq * mmHg));
    const phase = (2 * Math.PI * Math.floor(index / (width * height))) / frames;
    return 2000 * (1 + 0.5 * Math.cos(lag) * Math.cos(phase - lag)) + 400 * (Math.random() - 0.5);
  });
  return { data, width, height, frames };
}

function show(po2) {
  const picture = new ImageData(width, height);
  po2.data.forEach((mmHg, pixel) => {
    picture.data.fill((255 * mmHg) / 80, 4 * pixel, 4 * pixel + 3);
    picture.data[4 * pixel + 3] = Number.isNaN(mmHg) ? 0 : 255;
  });
  const canvas = Object.assign(document.querySelector("canvas"), { width, height });
  canvas.getContext("2d").putImageData(picture, 0, 0);
  const centre = po2.data[(height / 2) * width + width / 2];
  document.querySelector("output").textContent = `The centre is at ${centre.toFixed(0)} mmHg.`;
}

void estimateOxygen(acquire(), { frequencyHz, phaseOffsetDegrees: 0, probe }).then(({ po2 }) =>
  show(po2),
);
